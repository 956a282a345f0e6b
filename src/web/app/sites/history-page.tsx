import type { MonitorEventView } from "../../../contract/monitors.ts";
import { monitorOwner } from "../../../monitors/owner.ts";
import { listTrends } from "../../../monitors/trend.ts";
import { TrendChart } from "../../monitors/trend-chart.tsx";
import { Day } from "../../time.tsx";
import { Badge, Empty, Item, Pager } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { SitePage } from "./frame.tsx";

const TREND_DAYS = 90;
const EVENTS_A_PAGE = 50;

export const EVENT_WORDING: Record<MonitorEventView["type"], { name: string; tone: string }> = {
  "link.broken": { name: "Broke", tone: "broken" },
  "link.dead": { name: "Confirmed dead", tone: "broken" },
  "link.unreachable": { name: "Stopped answering", tone: "unknown" },
  "link.recovered": { name: "Works again", tone: "ok" },
  "link.removed": { name: "Taken out", tone: "ok" },
  "source.unreadable": { name: "Site unreadable", tone: "broken" },
  "source.readable": { name: "Site readable again", tone: "ok" },
};

export async function showHistory(c: AppContext): Promise<Response> {
  const { id } = c.var.site;
  const [trends, { items, next }] = await Promise.all([
    listTrends(c.env.DB, [id], TREND_DAYS, Date.now()),
    monitorOwner(c.env, id).listEvents({ limit: EVENTS_A_PAGE, after: c.req.query("cursor") }),
  ]);
  const trend = trends.get(id) ?? [];
  return c.render(
    <SitePage tab="/history">
      <h2 class="visually-hidden">Trend</h2>
      {trend.length > 0 && (
        <div class="card">
          <TrendChart trend={trend} />
        </div>
      )}
      {items.length === 0 ? (
        <Empty title="Nothing has changed yet">
          <p>When a link breaks, is confirmed dead or is fixed, it is noted here. Come back after the next run.</p>
        </Empty>
      ) : (
        <>
          <h2>What changed</h2>
          <ul class="card items">
            {items.map(({ type, at, url, message }) => (
              <Item
                id={`${at} ${url}`}
                name={url}
                detail={
                  <>
                    <Day at={at} />
                    {message && ` · ${message}`}
                  </>
                }
              >
                <Badge tone={EVENT_WORDING[type].tone}>{EVENT_WORDING[type].name}</Badge>
              </Item>
            ))}
          </ul>
        </>
      )}
      <Pager next={next} />
    </SitePage>,
  );
}
