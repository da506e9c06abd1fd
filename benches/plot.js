// Renders accuracy against time as an SVG for the docs, with one log-log panel per problem.

const COLOURS = ["#1f5fd0", "#c8442f", "#b07a00", "#6b7280"];
const [PANEL_WIDTH, PANEL_HEIGHT, LEFT_MARGIN, TOP_MARGIN, PANEL_SPACING] = [240, 220, 64, 60, 24];
const TIME_TICKS = [0.01, 0.1, 1, 10, 100];
const GAP_TICKS = [0.01, 0.1, 1, 10, 100];

const getAxisFraction = (value, ticks) => Math.log(value / ticks[0]) / Math.log(ticks.at(-1) / ticks[0]);
const getX = (seconds) => (PANEL_WIDTH * getAxisFraction(seconds, TIME_TICKS)).toFixed(1);
const getY = (gap) =>
  (PANEL_HEIGHT * (1 - Math.max(0, Math.min(1, getAxisFraction(gap, GAP_TICKS))))).toFixed(1);
const renderText = (x, y, content, attributes = "") =>
  `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;

export function renderPlot(panels) {
  const names = [...new Set(panels.flatMap(({ series }) => [...series.keys()]))];
  const getColour = (name) => COLOURS[names.indexOf(name)];
  const renderSeries = ([name, points]) =>
    `<polyline points="${points.map(([seconds, gap]) => `${getX(seconds)},${getY(gap)}`).join(" ")}" fill="none" stroke="${getColour(name)}" stroke-width="2"/>` +
    points
      .map(
        ([seconds, gap]) =>
          `<circle cx="${getX(seconds)}" cy="${getY(gap)}" r="3.5" fill="${getColour(name)}"/>`,
      )
      .join("");
  const renderPanel = ({ title, series }, index) => [
    `<g transform="translate(${LEFT_MARGIN + index * (PANEL_WIDTH + PANEL_SPACING)} ${TOP_MARGIN})" text-anchor="middle">`,
    `<path stroke="#e2e5ea" d="${TIME_TICKS.map((tick) => `M${getX(tick)} 0V${PANEL_HEIGHT}`).join("")}${GAP_TICKS.map((tick) => `M0 ${getY(tick)}H${PANEL_WIDTH}`).join("")}"/>`,
    renderText(PANEL_WIDTH / 2, -10, title, 'font-weight="600"'),
    ...TIME_TICKS.slice(1).map((tick) => renderText(getX(tick), PANEL_HEIGHT + 16, tick)),
    renderText(PANEL_WIDTH / 2, PANEL_HEIGHT + 34, "seconds"),
    ...(index === 0
      ? GAP_TICKS.map((tick) => renderText(-8, Number(getY(tick)) + 4, tick, 'text-anchor="end"'))
      : []),
    index === 0
      ? renderText(-PANEL_HEIGHT / 2, -44, "gap to the true model's score", 'transform="rotate(-90)"')
      : "",
    ...[...series].map(renderSeries),
    "</g>",
  ];
  const renderLegendEntry = (name, index) =>
    renderText(LEFT_MARGIN + index * 180, 22, `● ${name}`, `fill="${getColour(name)}"`);
  const size = `width="${LEFT_MARGIN + panels.length * (PANEL_WIDTH + PANEL_SPACING)}" height="${TOP_MARGIN + PANEL_HEIGHT + 48}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#1f2430">`,
    "<title>Accuracy against time</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...names.map(renderLegendEntry),
    ...panels.flatMap(renderPanel),
    "</svg>\n",
  ].join("\n");
}
