// Search and sort. All rows are kept as JSON and only those in view are drawn, always as text.
const byName = new Intl.Collator("en", { numeric: true }).compare;
const toNumber = (text) => Number(text.replace("inf", "Infinity"));

for (const source of document.querySelectorAll(".table > script")) {
  const find = (selector) => source.parentElement.querySelector(selector);
  const [search, body, more] = [find("input"), find("tbody"), find(".more")];
  const headers = [...find("thead tr").cells];
  const stored = JSON.parse(source.textContent);
  const page = body.rows.length;
  let [rows, shown] = [stored, page];

  const draw = () => {
    const query = search.value.trim().toLowerCase();
    const has = (cell) => cell.toLowerCase().includes(query);
    // A gene's own row comes before the rows that only mention it.
    const closeness = (row) =>
      row.slice(0, 2).some((cell) => cell.toLowerCase() === query) ? 2 : Number(has(row[0]));
    const found = query ? rows.filter((row) => row.some(has)) : rows;
    if (query && rows === stored) found.sort((a, b) => closeness(b) - closeness(a));
    body.replaceChildren();
    for (const row of found.slice(0, shown)) {
      const line = body.insertRow();
      row.forEach((text, at) =>
        Object.assign(line.insertCell(), { textContent: text, className: headers[at].className }),
      );
    }
    const counts = [body.rows.length, found.length].map((n) => n.toLocaleString("en"));
    find("output").textContent = `${counts.join(" of ")} ${query ? "matching " : ""}rows`;
    more.hidden = found.length <= shown;
  };

  headers.forEach((header, at) =>
    header.addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      const compare = header.className ? (a, b) => toNumber(a) - toNumber(b) : byName;
      headers.forEach((other) => (other.ariaSort = null));
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      // Missing values go last in both directions.
      rows = [...stored].sort((a, b) => !a[at] - !b[at] || sign * compare(a[at], b[at]));
      draw();
    }),
  );
  search.addEventListener("input", () => {
    shown = page;
    draw();
  });
  more.addEventListener("click", () => {
    shown += 100;
    draw();
  });
}
