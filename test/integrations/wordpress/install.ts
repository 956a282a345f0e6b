import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { run, type Servers, startServers } from "./servers.ts";

let installs = 0;

/** One site for a file whose tests need neither the service nor a browser. PHP must stay silent. */
export async function sharedInstall() {
  const servers = await startServers();
  afterAll(async () => {
    const faults = servers.faults();
    await servers.stop();
    expect(faults).toEqual([]);
  });
  return install(servers);
}

/** A site with one post and no links, and with the plugin active unless `bare`. */
export async function install(servers: Servers, { path = "", permalinks = "/%postname%/", bare = false } = {}) {
  const name = `blog${++installs}`;
  const content = join(servers.root, `content-${name}`);
  const home = `http://${name}.test${path}`;

  /** Runs PHP inside the site, with `$in` as its input, and gives back what it returns. */
  async function php(code: string, input: unknown = null, prelude = "") {
    const script = `$_SERVER['HTTP_HOST'] = '${name}.test'; ${prelude} require '${servers.root}/wp-load.php';
      echo json_encode((function ($in) { global $wpdb; ${code} })(json_decode(file_get_contents('php://stdin'), true)));`;
    const running = run("php", [...servers.phpFlags, "-r", script], { maxBuffer: 2 ** 26 });
    running.child.stdin?.end(JSON.stringify(input));
    return JSON.parse((await running).stdout);
  }

  mkdirSync(join(content, "plugins"), { recursive: true });
  symlinkSync("../wp-content/themes", join(content, "themes"));
  await servers.sql(`CREATE DATABASE ${name}`);
  await php(
    `function wp_install_defaults() {}
     require ABSPATH . 'wp-admin/includes/upgrade.php';
     wp_install('Harbour', 'owner', 'owner@example.test', true, '', 'password-for-tests');
     update_option('home', $in['home']);
     update_option('siteurl', $in['home']);
     update_option('permalink_structure', $in['permalinks']);
     update_option('rewrite_rules', '');
     update_option('default_comment_status', 'closed');
     update_option('posts_per_page', 2);
     wp_insert_post(['post_status' => 'publish', 'post_title' => 'Welcome', 'post_content' => 'High water is at noon.']);
     // A block theme would make a menu of its own.
     wp_insert_post(['post_type' => 'wp_navigation', 'post_status' => 'publish', 'post_title' => 'Top', 'post_content' => '<!-- wp:home-link /-->']);
     if (!$in['bare']) {
       WP_Filesystem();
       unzip_file($in['zip'], WP_PLUGIN_DIR);
       activate_plugin('doorknock/doorknock.php');
     }`,
    { home, permalinks, bare, zip: servers.zip },
    "define('WP_INSTALLING', true);",
  );
  return { name, home, php };
}
