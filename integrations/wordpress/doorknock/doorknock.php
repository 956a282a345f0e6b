<?php
/**
 * Plugin Name:       Doorknock
 * Description:       Lists your broken links and fixes them in one click. A Doorknock service does the checking, so your site stays fast.
 * Version:           0.2.0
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
require __DIR__ . '/includes/tables.php';
require __DIR__ . '/includes/proof.php';
require __DIR__ . '/includes/monitor.php';
require __DIR__ . '/includes/markup.php';
require __DIR__ . '/includes/posts.php';
require __DIR__ . '/includes/documents.php';
require __DIR__ . '/includes/queue.php';
require __DIR__ . '/includes/links.php';
require __DIR__ . '/includes/sync.php';
require __DIR__ . '/includes/repairs.php';
require __DIR__ . '/includes/schedule.php';
require __DIR__ . '/includes/fields.php';
require __DIR__ . '/includes/fixes.php';
require __DIR__ . '/includes/open-editors.php';
require __DIR__ . '/includes/editor.php';

add_action( 'rest_api_init', __NAMESPACE__ . '\serve_proof' );
add_action( 'rest_api_init', __NAMESPACE__ . '\serve_work' );
add_action( 'rest_api_init', __NAMESPACE__ . '\serve_draft_check' );
add_action( 'wp_after_insert_post', __NAMESPACE__ . '\post_saved', 10, 4 );
add_action( 'before_delete_post', __NAMESPACE__ . '\post_deleted', 10, 2 );
add_action( 'wp_insert_comment', __NAMESPACE__ . '\comment_changed' );
add_action( 'edit_comment', __NAMESPACE__ . '\comment_changed' );
add_action( 'wp_set_comment_status', __NAMESPACE__ . '\comment_changed' );
add_action( 'wp_update_nav_menu_item', __NAMESPACE__ . '\menu_item_saved', 10, 2 );
add_action( 'permalink_structure_changed', __NAMESPACE__ . '\enqueue_everything', 10, 0 );
add_action( 'switch_theme', __NAMESPACE__ . '\enqueue_everything', 10, 0 );
add_action( 'enqueue_block_editor_assets', __NAMESPACE__ . '\add_editor_script' );
add_action( 'edit_form_top', __NAMESPACE__ . '\add_last_fix_field' );
add_action( 'wp_nav_menu_item_custom_fields', __NAMESPACE__ . '\add_last_fix_field' );
add_action( 'add_meta_boxes_comment', __NAMESPACE__ . '\add_last_fix_field' );
add_filter( 'wp_insert_post_data', __NAMESPACE__ . '\keep_fixes_in_post', 10, 2 );
add_filter( 'wp_update_comment_data', __NAMESPACE__ . '\keep_fixes_in_comment' );
add_action( 'doorknock_hourly', __NAMESPACE__ . '\work', 10, 0 );
add_action( 'doorknock_soon', __NAMESPACE__ . '\work', 10, 0 );
// Posts may have changed while the plugin was off.
register_activation_hook( __FILE__, __NAMESPACE__ . '\enqueue_everything' );
register_activation_hook( __FILE__, __NAMESPACE__ . '\schedule' );
register_deactivation_hook( __FILE__, __NAMESPACE__ . '\unschedule' );

if ( is_admin() ) {
	require __DIR__ . '/admin/notices.php';
	require __DIR__ . '/admin/settings-page.php';
	require __DIR__ . '/admin/status.php';
	require __DIR__ . '/admin/links-page.php';
	require __DIR__ . '/admin/link-row.php';
	require __DIR__ . '/admin/fixes-page.php';
	require __DIR__ . '/admin/link-actions.php';
	require __DIR__ . '/admin/fix-actions.php';

	add_action( 'admin_init', __NAMESPACE__ . '\schedule' );
	add_action( 'admin_menu', __NAMESPACE__ . '\add_settings_page' );
	add_action( 'admin_menu', __NAMESPACE__ . '\add_broken_links_page' );
	add_filter( 'plugin_action_links_' . plugin_basename( __FILE__ ), __NAMESPACE__ . '\add_settings_link' );
	add_action( 'admin_notices', __NAMESPACE__ . '\show_notices' );
	add_filter( 'removable_query_args', fn( array $names ): array => array( ...$names, 'doorknock-expired' ) );
	add_form_handler( 'connect', 'manage_options' );
	foreach ( array( 'check', 'recheck', 'dismiss', 'fix', 'undo' ) as $doorknock_form ) {
		add_form_handler( $doorknock_form, 'edit_others_posts' );
	}
}
