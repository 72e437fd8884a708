// Every page works without this. Browsers lend the clipboard only over HTTPS or to localhost.
const copy = document.getElementById("copy");
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById("checkout-url").href);
    copy.textContent = copy.dataset.done;
  });
}
