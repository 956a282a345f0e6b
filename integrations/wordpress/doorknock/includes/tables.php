<?php
/**
 * The plugin's tables, which are made or brought up to date on first use.
 *
 * @package Doorknock
 */

namespace Doorknock;

const TABLES_VERSION = 2;

/**
 * A table's full name.
 *
 * @param string $name `list`, `places`, `queue`, `fixes` or `edits`.
 */
function table( string $name ): string {
	global $wpdb;
	static $ready = array();

	// WordPress runs no hook of a plugin's when it is updated.
	if ( empty( $ready[ $wpdb->prefix ] ) ) {
		$ready[ $wpdb->prefix ] = true;
		if ( TABLES_VERSION !== (int) get_option( 'doorknock_tables' ) ) {
			with_lock( 'tables', 60, __NAMESPACE__ . '\create_tables' );
		}
	}
	return "{$wpdb->prefix}doorknock_$name";
}

/** Safe to repeat. */
function create_tables(): void {
	global $wpdb;
	require_once ABSPATH . 'wp-admin/includes/upgrade.php';
	$tables = array(
		// A copy of the monitor's lists. A row that no `sync` has seen came from an earlier monitor or release.
		'list'   => "url_hash char(32) NOT NULL,
			url text NOT NULL,
			tab varchar(12) NOT NULL,
			link longtext NOT NULL,
			repairs text,
			places_hash char(32) NOT NULL DEFAULT '',
			is_in_content tinyint(1) NOT NULL DEFAULT 0,
			left_in_run varchar(40),
			sync varchar(36),
			PRIMARY KEY  (url_hash),
			KEY tab (tab)",
		// A place without a document is a page on which the service's crawl saw the link.
		'places' => 'url_hash char(32) NOT NULL,
			document varchar(40) NOT NULL,
			page text NOT NULL,
			label text NOT NULL,
			PRIMARY KEY  (url_hash,document),
			KEY document (document)',
		'queue'  => 'document varchar(40) NOT NULL,
			mark char(36) NOT NULL,
			due_at bigint(20) NOT NULL,
			failure text,
			PRIMARY KEY  (document),
			KEY due_at (due_at)',
		'fixes'  => 'id bigint(20) unsigned NOT NULL AUTO_INCREMENT,
			request char(32) NOT NULL,
			old_url text NOT NULL,
			new_url text,
			user_id bigint(20) unsigned NOT NULL,
			made_at bigint(20) NOT NULL,
			outcome text,
			PRIMARY KEY  (id),
			KEY request (request)',
		// What each fix changed, so that it can be undone without revisions.
		'edits'  => 'fix_id bigint(20) unsigned NOT NULL,
			field varchar(40) NOT NULL,
			base text NOT NULL,
			text_before longtext NOT NULL,
			hash_after char(32) NOT NULL,
			PRIMARY KEY  (fix_id,field),
			KEY field (field)',
	);
	foreach ( $tables as $name => $columns ) {
		dbDelta( "CREATE TABLE {$wpdb->prefix}doorknock_$name (\n$columns\n) {$wpdb->get_charset_collate()}" );
	}
	import_first_release();
	update_option( 'doorknock_tables', TABLES_VERSION, false );
	work_soon( 0 );
}

/** Takes over the list of release 0.1.0, which had a row for each post that held a link. */
function import_first_release(): void {
	global $wpdb;
	$old = "{$wpdb->prefix}doorknock_links";
	if ( ! $wpdb->get_var( $wpdb->prepare( 'SHOW TABLES LIKE %s', $wpdb->esc_like( $old ) ) ) ) {
		return;
	}
	foreach ( $wpdb->get_col( "SELECT DISTINCT url_hash FROM $old" ) as $hash ) {
		$places = array();
		foreach ( $wpdb->get_results( $wpdb->prepare( "SELECT post_id, link FROM $old WHERE url_hash = %s", $hash ) ) as $row ) {
			$link     = json_decode( $row->link, true );
			$places[] = array( 'documentId' => $row->post_id ? "post-$row->post_id" : null ) + $link;
		}
		$is_in_content = store_places( $hash, $places );
		if ( ! store_link( $link, array( 'tab' => 'broken' ) + compact( 'is_in_content' ) ) ) {
			return;
		}
	}
	$wpdb->query( "DROP TABLE $old" );
	delete_post_meta_by_key( '_doorknock_changed' );
}
