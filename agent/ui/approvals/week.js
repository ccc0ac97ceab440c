// A week of half-hour buttons. Titles come from other people's calendars, so they are only ever set as text.
export default function ({ parentElement, data, setTriggerValue }) {
  const add = (parent, tag, className, text = "") =>
    parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
  const week = parentElement.querySelector(".week");
  const scrolled = week.childElementCount ? week.scrollTop : null;
  week.replaceChildren();
  const hours = add(week, "div", "hours");
  add(hours, "div", "head");
  for (let hour = 0; hour < 24; hour++) add(hours, "div", "hour", `${String(hour).padStart(2, "0")}:00`);
  for (const day of data.days) {
    const column = add(week, "div", "day");
    add(column, "div", day.is_named ? "head named" : "head", day.name);
    for (const [start, label, state, title] of day.slots) {
      const slot = add(column, "button", `slot ${state}`, title);
      slot.title = title ? `${label}: ${title}` : label;
      slot.setAttribute("aria-label", slot.title);
      slot.setAttribute("aria-pressed", state.includes("picked"));
      slot.dataset.time = label.slice(-5);
      slot.disabled = !start;
      slot.onclick = () => setTriggerValue("clicked", start);
    }
  }
  week.scrollTop = scrolled ?? data.first_hour * hours.lastChild.offsetHeight;
}
