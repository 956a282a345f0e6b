import type { JSX } from "hono/jsx/jsx-runtime";
import { type List, PROBLEM_LISTS, type TrendDayView } from "../../contract/monitors.ts";
import { sizeOf } from "../../monitors/summary.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { figure, plural } from "../../rules/wording.ts";
import { Day, formatDay } from "../time.tsx";
import { describeList, LIST_WORDING } from "./wording.ts";

/** A young monitor's few days keep the width of a bar. */
const LEAST_DAYS = 30;
const HEIGHT = 100;
/** A day without problems still shows that it was watched. */
const LEAST_HEIGHT = 2.5;
const BAR_WIDTH = 0.76;

/** Its labels are HTML, so that they keep their size on a phone while the bars stretch. */
export function TrendChart({ trend }: { trend: TrendDayView[] }): JSX.Element | null {
  const today = trend.at(-1);
  if (!today) return null;
  const top = topOf(trend);
  return (
    <div class="trend">
      <div class="legend">
        <h3>Links with problems, by day</h3>
        <ul>
          {seriesOf(trend).map((series) => (
            <li class={LIST_WORDING[series].tone}>{LIST_WORDING[series].name}</li>
          ))}
        </ul>
      </div>
      <div class="plot">
        <div class="scale" aria-hidden="true">
          {[top, top / 2, 0].map((count) => (
            <span>{figure(count)}</span>
          ))}
        </div>
        <Bars trend={trend} />
        <div class="days" aria-hidden="true">
          <Day at={Date.parse(today.day) - (slotsOf(trend) - 1) * DAY_MS} />
          <span>Today</span>
        </div>
      </div>
      <TrendTable trend={trend} />
    </div>
  );
}

export function Bars({ trend, isSmall = false }: { trend: TrendDayView[]; isSmall?: boolean }): JSX.Element {
  const slots = slotsOf(trend);
  const unit = HEIGHT / topOf(trend);
  const leastHeight = isSmall ? 3 * LEAST_HEIGHT : LEAST_HEIGHT;
  const shapes = { broken: "", unknown: "", blocked: "", ok: "", skipped: "" };
  const xOf = (index: number): number => slots - trend.length + index;
  for (const [index, day] of trend.entries()) {
    const parts = seriesOf([day]).map(
      (series) => [LIST_WORDING[series].tone, Math.max(day.lists[series] * unit, leastHeight)] as const,
    );
    let y = HEIGHT;
    for (const [tone, height] of parts.length > 0
      ? parts
      : [[day.lists.working > 0 ? "ok" : "skipped", leastHeight] as const]) {
      y -= height;
      shapes[tone] += `M${xOf(index)} ${y.toFixed(1)}h${BAR_WIDTH}v${height.toFixed(1)}h-${BAR_WIDTH}z`;
    }
  }
  return (
    <svg
      class="bars"
      viewBox={`0 0 ${slots} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={describeTrend(trend)}
    >
      {!isSmall && <path class="rules" d={[0, HEIGHT / 2, HEIGHT].map((y) => `M0 ${y}h${slots}`).join("")} />}
      {Object.entries(shapes).map(([tone, shape]) => shape && <path class={tone} d={shape} />)}
      {!isSmall &&
        trend.map((day, index) => (
          <rect x={xOf(index)} width={BAR_WIDTH} height={HEIGHT}>
            <title>{describeDay(day)}</title>
          </rect>
        ))}
    </svg>
  );
}

function TrendTable({ trend }: { trend: TrendDayView[] }): JSX.Element {
  const columns = [...seriesOf(trend), "total"] as const;
  const cellsOf = (day: TrendDayView): number[] =>
    columns.map((column) => (column === "total" ? day.total : day.lists[column]));
  const rows = trend.map((day) => ({ day: day.day, cells: cellsOf(day) }));
  const changes = rows.filter(({ cells }, index) => `${cells}` !== `${rows[index - 1]?.cells}`);
  return (
    <details>
      <summary>Show as a table</summary>
      <table>
        <thead>
          <tr>
            <th scope="col">From</th>
            {columns.map((column) => (
              <th scope="col">{column === "total" ? "Links" : LIST_WORDING[column].name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {changes.reverse().map(({ day, cells }) => (
            <tr>
              <th scope="row">
                <Day at={day} />
              </th>
              {cells.map((cell) => (
                <td>{figure(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

/** The report's lists that held a problem on one of the days, from the bottom of a bar up. */
function seriesOf(trend: TrendDayView[]): List[] {
  return PROBLEM_LISTS.filter((list) => trend.some((day) => day.lists[list] > 0));
}

function slotsOf(trend: TrendDayView[]): number {
  return Math.max(trend.length, LEAST_DAYS);
}

function problemsOf(day: TrendDayView): number {
  return sizeOf(day.lists, PROBLEM_LISTS);
}

/** A round number with a whole half, and high enough that one dead link does not fill the chart. */
function topOf(trend: TrendDayView[]): number {
  const most = Math.max(4, ...trend.map(problemsOf));
  const step = 2 * 10 ** Math.floor(Math.log10(most / 4));
  return Math.ceil(most / step) * step;
}

function describeDay(day: TrendDayView): string {
  const parts = seriesOf([day]).map((series) => describeList(series, day.lists[series]));
  return `${formatDay(day.day)}: ${parts.join(", ") || "no problems"}, of ${plural(day.total, "link")}.`;
}

function describeTrend(trend: TrendDayView[]): string {
  const worst = trend.reduce((worst, day) => (problemsOf(day) > problemsOf(worst) ? day : worst));
  const days = trend.filter((day, index) => index === 0 || day === worst || index === trend.length - 1);
  return `Trend. ${days.map(describeDay).join(" ")}`;
}
