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
