// Every page works without this. Browsers lend the clipboard only over HTTPS or to localhost.
const copyMessage = document.getElementById("copy-message");
if (copyMessage && navigator.clipboard) {
  copyMessage.hidden = false;
  copyMessage.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById("message").textContent);
    copyMessage.textContent = copyMessage.dataset.done;
  });
}
const copy = document.getElementById("copy");
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    const text = document.getElementById("secret")?.textContent ?? document.getElementById("checkout-url").href;
    await navigator.clipboard.writeText(text);
    copy.textContent = copy.dataset.done;
  });
}

const shareLink = document.getElementById("share-link");
if (shareLink && navigator.share) {
  shareLink.hidden = false;
  const url = document.getElementById("checkout-url").href;
  // It rejects when the person closes the list of apps.
  shareLink.addEventListener("click", () => navigator.share({ text: shareLink.dataset.text, url }).catch(() => {}));
}
