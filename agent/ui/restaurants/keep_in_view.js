// Streamlit keeps a page with a chat box scrolled to its end, which pushes an answer with cards out of view.
// This holds the answer at the top while the cards are drawn, and lets go as soon as the owner scrolls.
function stewardKeepInView(selector, key) {
  if (window.stewardAnswerShown === key) return;
  window.stewardAnswerShown = key;
  const holding = new AbortController();
  for (const name of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(name, () => holding.abort(), { signal: holding.signal, capture: true, passive: true });
  }
  setTimeout(() => holding.abort(), 3000);
  (function hold() {
    if (holding.signal.aborted || window.stewardAnswerShown !== key) return;
    const answer = document.querySelector(selector);
    if (answer) {
      answer.style.scrollMarginTop = "9rem"; // room for the header and the question
      answer.scrollIntoView({ block: "start", behavior: "instant" });
    }
    requestAnimationFrame(hold);
  })();
}
