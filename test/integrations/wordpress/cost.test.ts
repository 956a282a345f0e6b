import { expect, test } from "vitest";
import { sharedInstall } from "./install.ts";

const { php } = await sharedInstall();
await php(`Doorknock\\table('queue');
  update_option('doorknock_connection', ['address' => 'http://service.test', 'key' => 'dk_any'], false);`);

/** Wraps the plugin's hook, and gives its cost in each of 25 saves that start with a cold cache. */
const SAVES = `
  remove_action('wp_after_insert_post', 'Doorknock\\post_saved');
  $requests = 0;
  add_filter('pre_http_request', function ($reply) use (&$requests) { $requests++; return $reply; });
  add_action('wp_after_insert_post', function (...$args) use (&$cost, $wpdb) {
    [$queries, $start] = [$wpdb->num_queries, hrtime(true)];
    Doorknock\\post_saved(...$args);
    $cost['queries'] += $wpdb->num_queries - $queries;
    $cost['pluginMs'] += (hrtime(true) - $start) / 1e6;
  }, 10, 4);
  wp_set_current_user(1);
  for ($save = 0; $save < 25; $save++) {
    wp_cache_flush();
    [$cost, $start] = [['queries' => 0, 'pluginMs' => 0], hrtime(true)];
    wp_insert_post(['post_status' => 'publish', 'post_title' => uniqid(), 'post_content' => $in]);
    $costs[] = $cost + ['totalMs' => (hrtime(true) - $start) / 1e6, 'requests' => $requests];
  }
  return $costs;`;

test.for([100, 1000])("publishing a post of %i links takes a few queries and no request", async (links) => {
  const content = Array.from({ length: links }, (_, index) => `<a href="http://site${index}.test/">link</a>`).join(" ");
  const costs = await php(SAVES, content);
  for (const { queries, requests } of costs) {
    expect(queries).toBeLessThanOrEqual(6);
    expect(requests).toBe(0);
  }
  const median = (field: string) => costs.map((cost) => cost[field]).sort((a, b) => a - b)[12];
  const [plugin, total] = ["pluginMs", "totalMs"].map((field) => median(field).toFixed(1));
  console.log(`${links} links: ${median("queries")} queries, ${plugin} of ${total} ms`);
});

test("showing a post to a visitor takes no query from the plugin", async () => {
  const id = await php("return wp_insert_post(['post_status' => 'publish', 'post_content' => 'High water']);");
  const queries: string[] = await php(
    `remove_action('template_redirect', 'redirect_canonical');
     ob_start();
     wp(['p' => $in]);
     require ABSPATH . WPINC . '/template-loader.php';
     return str_contains(ob_get_clean(), 'High water') ? array_column($wpdb->queries, 2) : [];`,
    id,
    "define('SAVEQUERIES', true); define('WP_USE_THEMES', true); $_SERVER['REQUEST_METHOD'] = 'GET'; $_SERVER['REQUEST_URI'] = '/';",
  );
  expect(queries).not.toEqual([]);
  expect(queries.filter((callers) => /doorknock/i.test(callers))).toEqual([]);
});
