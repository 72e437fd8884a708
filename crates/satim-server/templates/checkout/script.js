// The pages work without this. It only opens the print dialog and absorbs double clicks.
for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
  if (location.hash === "#print") addEventListener("load", () => print());
}

// A second submission would find the captcha already used, and hide the answer to the first.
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
