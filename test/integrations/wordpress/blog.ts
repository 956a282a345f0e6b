// One WordPress site, known to the service's simulated web, and an owner who uses it in Chromium.
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { type Browser, startBrowser } from "../../browser/browser.ts";
import { until } from "../../support/client.ts";
import { type Service, startService } from "../../support/service.ts";
import { html, type Visit } from "../../support/web.ts";
import { install } from "./install.ts";
import { type Servers, startServers } from "./servers.ts";

export interface Stage {
  service: Service;
  servers: Servers;
  browser: Browser;
}

/** Starts everything before a file's tests. Afterwards, no request may have been impolite and PHP must be silent. */
export function setStage() {
  const stage = {} as Stage;
  // Several sites are installed and crawled at once.
  vi.setConfig({ testTimeout: 400_000, hookTimeout: 240_000 });
  beforeAll(async () => {
    await Promise.all([
      startService().then((service) => Object.assign(stage, { service })),
      startBrowser().then((browser) => Object.assign(stage, { browser })),
      startServers().then((servers) => Object.assign(stage, { servers })),
    ]);
    // The theme's footer links to it.
    stage.service.web.site({ "*": html() }, { host: "wordpress.org" });
  });
  afterAll(async () => {
    const faults = stage.servers?.faults();
    await Promise.all([stage.servers?.stop(), stage.browser?.stop(), stage.service?.stop()]);
    expect(faults).toEqual([]);
    expect(stage.service.web.tooSoon()).toEqual([]);
  });
  return stage;
}

export type Blog = Awaited<ReturnType<typeof createBlog>>;

/** The list works without scripts, and WordPress's own are most of a browser's work, so they run only if `scripts`. */
export async function createBlog(stage: Stage, options: Parameters<typeof install>[1] & { scripts?: boolean } = {}) {
  const { service, servers, browser } = stage;
  const [customer, installed] = await Promise.all([service.customer(), install(servers, options)]);
  const { name, php } = installed;
  let { home } = installed;

  const serve = () =>
    service.web.site(
      {
        "*": (visit: Visit) =>
          visit.url.startsWith("https:") ? { fault: "drop" } : servers.ask(visit.url, visit.method),
      },
      { host: new URL(home).host },
    );

  /** Lets `seconds` pass for WP-Cron, which then runs what is due. */
  async function cron(seconds = 60) {
    await php(
      `foreach (['doorknock_soon', 'doorknock_hourly'] as $hook) {
         $event = wp_get_scheduled_event($hook);
         if (!$event) continue;
         wp_unschedule_hook($hook);
         $time = $event->timestamp - $in;
         $event->schedule ? wp_schedule_event($time, $event->schedule, $hook) : wp_schedule_single_event($time, $hook);
       }
       $state = get_option('doorknock_state');
       if ($in > 60) {
         foreach (['setup_due_at', 'sweep_due_at', 'run_asked_at'] as $time) $state[$time] -= $in;
         update_option('doorknock_state', $state);
         $wpdb->query("UPDATE wp_doorknock_queue SET due_at = due_at - $in WHERE failure IS NOT NULL");
       }`,
      seconds,
    );
    await servers.ask(`${home}/wp-cron.php`);
  }

  async function logIn(user = "owner") {
    const { page } = await browser.open({
      proxy: { server: servers.proxy },
      javaScriptEnabled: options.scripts ?? false,
    });
    // The login form and the page after it would be a good part of a test's time.
    const cookies: Record<string, string> = await php(
      `[$id, $expiry] = [get_user_by('login', $in)->ID, time() + DAY_IN_SECONDS];
       $token = WP_Session_Tokens::get_instance($id)->create($expiry);
       $cookie = fn($scheme) => rawurlencode(wp_generate_auth_cookie($id, $expiry, $scheme, $token));
       return [AUTH_COOKIE => $cookie('auth'), LOGGED_IN_COOKIE => $cookie('logged_in')];`,
      user,
    );
    const url = new URL(home).origin;
    await page.context().addCookies(Object.entries(cookies).map(([name, value]) => ({ name, value, url })));
    return page;
  }

  const site = serve();
  const page = await logIn();
  const monitors = async () => (await customer.must("GET", "/v1/monitors")).items;

  return {
    site,
    customer,
    page,
    php,
    cron,
    logIn,
    monitors,
    url: (rest = "/") => home + rest,
    addUser: (role: string) =>
      php("return wp_insert_user($in);", { user_login: role, user_pass: role, role }) as Promise<number>,
    /** Creates or changes a post as its owner would. */
    save: (post: object): Promise<number> =>
      php(
        `wp_set_current_user(1);
         $new = ['post_status' => 'publish', 'post_title' => 'Tides'];
         return isset($in['ID']) ? wp_update_post(wp_slash($in)) : wp_insert_post(wp_slash($in + $new));`,
        post,
      ),
    content: (id: number): Promise<string> => php("return get_post($in)->post_content;", id),
    async connect(address = service.url, key = customer.key as string) {
      await page.goto(`${home}/wp-admin/options-general.php?page=doorknock`);
      await page.getByLabel("Service address").fill(address);
      await page.getByLabel("API key").fill(key);
      await press(page, "Connect");
    },
    /** Runs WP-Cron until the plugin asks for no further run. */
    async settle() {
      await until(async () => {
        await cron();
        await until(async () => (await monitors()).every((monitor: any) => !monitor.running), 300);
        return !(await php("return wp_next_scheduled('doorknock_soon');"));
      }, 300);
    },
    /** Opens Tools → Broken Links, and gives each link with each of its places. */
    async listed(viewer = page, tab = "broken") {
      await viewer.goto(`${home}/wp-admin/tools.php?page=doorknock-links&tab=${tab}`);
      return shown(viewer);
    },
    async moveTo(domain: string) {
      const address = `http://${name}.${domain}`;
      await php("update_option('home', $in); update_option('siteurl', $in);", address);
      home = address;
      return serve();
    },
  };
}

export const anchor = (url: string) => `<a href="${url}">tide tables</a>`;

/** Connects, and opens the list once all is checked. */
export async function checked(blog: Blog) {
  await blog.connect();
  await blog.settle();
  return blog.listed();
}

export async function shown(page: Page) {
  const rows = await page.locator(".doorknock tbody tr").all();
  const places = rows.map(async (row) => {
    const [titles, url] = await Promise.all([
      row.locator(".row-title").allTextContents(),
      row.locator("a").first().innerText(),
    ]);
    return (titles.length > 0 ? titles : ["elsewhere"]).map((title) => `${title}: ${url}`);
  });
  return (await Promise.all(places)).flat().sort();
}

/** Presses a button, within the row that shows `row` if that is given, and waits for the page that follows. */
export async function press(page: Page, name: string, row?: string) {
  const scope = row ? rowOf(page, row) : page;
  await Promise.all([page.waitForEvent("load"), scope.getByRole("button", { name, exact: true }).click()]);
}

export function rowOf(page: Page, url: string) {
  return page.getByRole("row").filter({ has: page.getByRole("link", { name: url, exact: true }) });
}

export async function replace(page: Page, url: string, address: string) {
  await rowOf(page, url).getByLabel("Another address").fill(address);
  await press(page, "Replace", url);
}

export async function notices(page: Page) {
  return (await page.locator(".notice:visible p").allInnerTexts()).join("\n");
}
