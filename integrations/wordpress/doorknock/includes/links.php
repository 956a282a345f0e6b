<?php
/**
 * The table of broken links: a row for each post that holds one.
 *
 * @package Doorknock
 */

namespace Doorknock;

/** In place of a post's ID: the site as a whole. A link with it is in a menu, a footer or the like. */
const SITE = 0;

/** Creates the table, or brings it up to date. */
function create_links_table(): void {
	global $wpdb;
	require_once ABSPATH . 'wp-admin/includes/upgrade.php';
	dbDelta(
		"CREATE TABLE {$wpdb->prefix}doorknock_links (
			post_id bigint(20) unsigned NOT NULL,
			url_hash char(32) NOT NULL,
			link longtext NOT NULL,
			seen_at double NOT NULL,
			PRIMARY KEY  (post_id,url_hash)
		) {$wpdb->get_charset_collate()}"
	);
}

/**
 * Files a broken link under each post that holds it, and under SITE if it also stands elsewhere.
 *
 * @param array $item       A link as the API gives it.
 * @param float $started_at When its check started.
 */
function store_link( array $item, float $started_at ): void {
	global $wpdb;
	$places    = array();
	$archives  = array();
	$has_posts = false;
	foreach ( $item['sources'] as $source ) {
		// A post can redirect to another site, whose links are not ours.
		if ( ! is_on_home_host( $source['page'] ) ) {
			continue;
		}
		$post_id = post_id_at( $source['page'] );
		$post    = $post_id ? get_post( $post_id ) : null;
		if ( ! $post ) {
			$archives[ SITE ] ??= $source;
			continue;
		}
		$has_posts = true;
		if ( holds_link( $post, $item['url'] ) ) {
			$places[ $post_id ] ??= $source;
		} elseif ( get_post_modified_time( 'U', true, $post ) <= $started_at ) {
			// Had the post been edited since, the link might simply have been taken out.
			$places[ SITE ] ??= $source;
		}
	}

	// Archives repeat what posts say, so they count only for a link that is on no post's page.
	foreach ( $has_posts ? $places : $archives as $post_id => $source ) {
		$link = array_diff_key( $item, array_flip( array( 'sources', 'redirects' ) ) ) + $source;
		$wpdb->replace(
			"{$wpdb->prefix}doorknock_links",
			array(
				'post_id'  => $post_id,
				'url_hash' => md5( $item['url'] ),
				'link'     => wp_json_encode( $link ),
				'seen_at'  => microtime( true ),
			)
		);
	}
	// WordPress keeps each post that it has loaded, and thousands would not fit in memory.
	if ( wp_cache_supports( 'flush_runtime' ) ) {
		wp_cache_flush_runtime();
	}
}

/**
 * Drops the links that a finished check did not find broken.
 *
 * @param int   $subject    The post that was checked, or SITE for all of them.
 * @param float $started_at When the check started.
 */
function forget_unseen_links( int $subject, float $started_at ): void {
	global $wpdb;
	$wpdb->query( $wpdb->prepare( "DELETE FROM {$wpdb->prefix}doorknock_links WHERE seen_at < %F AND %d IN ( 0, post_id )", $started_at, $subject ) );
}

/**
 * Drops the links that a post no longer shows to the public.
 *
 * @param int $post_id A post that was edited or deleted.
 */
function forget_removed_links( int $post_id ): void {
	global $wpdb;
	if ( ! connection() ) {
		return;
	}
	// While `deleted_post` fires, the post is still in the cache.
	$post = doing_action( 'deleted_post' ) ? null : get_post( $post_id );
	foreach ( $wpdb->get_results( $wpdb->prepare( "SELECT url_hash, link FROM {$wpdb->prefix}doorknock_links WHERE post_id = %d", $post_id ) ) as $row ) {
		if ( ! holds_link( $post, json_decode( $row->link )->url ) ) {
			$wpdb->query( $wpdb->prepare( "DELETE FROM {$wpdb->prefix}doorknock_links WHERE post_id = %d AND url_hash = %s", $post_id, $row->url_hash ) );
		}
	}
}

/** How many rows there are. */
function count_links(): int {
	global $wpdb;
	return (int) $wpdb->get_var( "SELECT COUNT(*) FROM {$wpdb->prefix}doorknock_links" );
}

/**
 * Some of the rows, the newest post's first.
 *
 * @param int $offset How many to pass over.
 * @param int $limit  The most to return.
 */
function list_links( int $offset, int $limit ): array {
	global $wpdb;
	$rows = $wpdb->get_results( $wpdb->prepare( "SELECT post_id, link FROM {$wpdb->prefix}doorknock_links ORDER BY post_id DESC, url_hash DESC LIMIT %d, %d", $offset, $limit ) );
	return array_map( fn( object $row ): array => array( 'post_id' => (int) $row->post_id ) + json_decode( $row->link, true ), $rows );
}
