// Small comforts. Every page also works without them.

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

function scrollChatToEnd() {
  const talk = document.querySelector(".chat .talk");
  if (talk) talk.scrollTop = talk.scrollHeight;
}

on("submit", "form[data-confirm]", (form, event) => {
  if (!confirm(form.dataset.confirm)) event.preventDefault();
});

on("change", ".filters select", (select) => select.form.requestSubmit());

on("change", ".dropzone input", (input) => {
  if (!input.files.length) return;
  input.form.querySelector("strong").textContent = input.dataset.sending;
  input.form.requestSubmit();
});

on("click", "[data-copy]", async (button) => {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  await navigator.clipboard.writeText(field.value);
  const label = button.textContent;
  button.textContent = button.dataset.copied;
  setTimeout(() => (button.textContent = label), 1500);
});

on("htmx:beforeRequest", ".chat-form", (form) => {
  document.querySelector(".waiting.user .bubble").textContent = form.elements.words.value;
  requestAnimationFrame(scrollChatToEnd);
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  on(failure, ".chat", (chat) => (chat.querySelector(".offline").hidden = false));
}

// A fragment that was redirected to the sign-in page means that the session has ended.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname === document.body.dataset.login) {
    event.preventDefault();
    location.reload();
  }
});

document.addEventListener("htmx:load", scrollChatToEnd);

// A refresh must not close what the reader has opened, or take the keyboard's place away.
on("htmx:beforeSwap", "#live", (live, event) => {
  if (live.querySelector("details[open], :focus-visible")) event.preventDefault();
});
