// The pages work without this. It opens the print dialog, absorbs double clicks, sends a form again
// and keeps a link's suggested amounts in step with the one that is typed.
for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
  if (location.hash === "#print") addEventListener("load", () => print());
}

// A browser cannot go Back to a page that answered a form. This makes it an ordinary page.
if (document.querySelector("[data-send-after], [data-sent]")) history.replaceState(null, "", location.href);

// A second submission would hide the answer to the first.
for (const form of document.forms) {
  const button = form.querySelector("button");
  const release = () => button.removeAttribute("aria-disabled");
  form.addEventListener("submit", (event) => {
    if (button.hasAttribute("aria-disabled")) return event.preventDefault();
    button.setAttribute("aria-disabled", "true");
    setTimeout(release, 15000);
  });
  addEventListener("pageshow", release);
}

// The service was busy, and gave the form back.
for (const form of document.querySelectorAll("form[data-send-after]")) {
  form.querySelector("[data-with-script]").hidden = false;
  const timer = setTimeout(() => form.querySelector("button").click(), form.dataset.sendAfter * 1000);
  form.addEventListener("submit", () => clearTimeout(timer));
}

for (const suggestion of document.querySelectorAll("[name=suggested][type=radio]")) {
  const { amount } = suggestion.form.elements;
  suggestion.addEventListener("change", () => (amount.value = suggestion.value));
  amount.addEventListener("input", () => (suggestion.checked = false));
}
