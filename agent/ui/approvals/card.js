// A key that is held down repeats, and would answer the following cards before they are seen.
if (!window.stewardKeys) {
  window.stewardKeys = true;
  window.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input, textarea");
    if (event.repeat && !isTyping && /^(Key|Digit|Numpad|Enter)/.test(event.code)) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  }, true);
}

// On a phone the buttons are below the mail, so the next mail would start out of sight.
window.stewardShow = (mail) => {
  if (window.stewardMail && window.stewardMail !== mail) {
    document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  }
  window.stewardMail = mail;
};

// A text area tells the server only when it is left, so a reload would lose its text. Ctrl+Enter tells it at once.
if (!window.stewardSaves) {
  window.stewardSaves = true;
  let pause;
  window.addEventListener("input", ({ target, isComposing }) => {
    clearTimeout(pause);
    if (!isComposing && target.matches(".st-key-card textarea")) {
      const keys = { key: "Enter", ctrlKey: true, bubbles: true };
      pause = setTimeout(() => target.dispatchEvent(new KeyboardEvent("keydown", keys)), 600);
    }
  }, true);

  // The line for an answer is not in a form, since a form keeps its text from the server. Enter still submits it.
  window.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Enter" && !isComposing && target.matches(".st-key-line input")) {
      setTimeout(() => target.closest(".st-key-line").querySelector(".stButton button").click());
    }
  }, true);
}
