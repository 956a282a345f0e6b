<?php
/**
 * Removes all that the plugin has stored. Fixes stay: they are ordinary edits.
 *
 * @package Doorknock
 */

namespace Doorknock;

defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

/** Cleans the current site. */
function uninstall(): void {
	global $wpdb;
	foreach ( array( 'list', 'places', 'queue', 'fixes', 'edits', 'links' ) as $table ) {
		$wpdb->query( "DROP TABLE IF EXISTS {$wpdb->prefix}doorknock_$table" );
	}
	array_map( 'delete_option', array( 'doorknock_connection', 'doorknock_state', 'doorknock_tables', 'doorknock.lock' ) );
	array_map( 'wp_unschedule_hook', array( 'doorknock_hourly', 'doorknock_soon' ) );
	delete_post_meta_by_key( '_doorknock_changed' );
}

delete_metadata( 'user', 0, '_doorknock_notice', '', true );
delete_metadata( 'user', 0, '_doorknock_address', '', true );
if ( is_multisite() ) {
	foreach ( get_sites( 'fields=ids&number=0' ) as $doorknock_site ) {
		switch_to_blog( $doorknock_site );
		uninstall();
		restore_current_blog();
	}
} else {
	uninstall();
}
