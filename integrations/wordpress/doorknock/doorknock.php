<?php
/**
 * Plugin Name:       Doorknock
 * Description:       Lists your broken links and fixes them in one click. A Doorknock service does the checking, so your site stays fast.
 * Version:           0.1.0
 * Requires at least: 6.1
 * Requires PHP:      7.4
 * License:           MIT
 * Text Domain:       doorknock
 * Update URI:        false
 *
 * @package Doorknock
 */

namespace Doorknock;

defined( 'ABSPATH' ) || exit;

require __DIR__ . '/includes/service.php';
require __DIR__ . '/includes/state.php';
require __DIR__ . '/includes/proof.php';
require __DIR__ . '/includes/markup.php';
require __DIR__ . '/includes/posts.php';
require __DIR__ . '/includes/links.php';
require __DIR__ . '/includes/checks.php';
require __DIR__ . '/includes/schedule.php';

add_action( 'rest_api_init', __NAMESPACE__ . '\serve_proof' );
add_action( 'wp_after_insert_post', __NAMESPACE__ . '\post_saved', 10, 4 );
add_action( 'deleted_post', __NAMESPACE__ . '\forget_removed_links' );
add_action( 'doorknock_hourly', __NAMESPACE__ . '\work', 10, 0 );
add_action( 'doorknock_soon', __NAMESPACE__ . '\work', 10, 0 );
register_activation_hook( __FILE__, __NAMESPACE__ . '\schedule' );
register_deactivation_hook( __FILE__, __NAMESPACE__ . '\unschedule' );

if ( is_admin() ) {
	require __DIR__ . '/admin/notices.php';
	require __DIR__ . '/admin/settings-page.php';
	require __DIR__ . '/admin/links-page.php';
	require __DIR__ . '/admin/fix.php';

	add_action( 'admin_init', __NAMESPACE__ . '\schedule' );
	add_action( 'admin_menu', __NAMESPACE__ . '\add_settings_page' );
	add_action( 'admin_menu', __NAMESPACE__ . '\add_broken_links_page' );
	add_filter( 'plugin_action_links_' . plugin_basename( __FILE__ ), __NAMESPACE__ . '\add_settings_link' );
	add_action( 'admin_notices', __NAMESPACE__ . '\show_notices' );
	add_action( 'admin_post_doorknock_connect', __NAMESPACE__ . '\handle_connect' );
	add_action( 'admin_post_doorknock_check', __NAMESPACE__ . '\handle_check' );
	add_action( 'admin_post_doorknock_fix', __NAMESPACE__ . '\handle_fix' );
}
