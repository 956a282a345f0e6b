<?php
/**
 * Which posts are checked, and when. "Post" covers pages and custom types.
 *
 * @package Doorknock
 */

namespace Doorknock;

use WP_Post;

/** Marks a post that waits for a check. Its value tells one change from the next. */
const CHANGED = '_doorknock_changed';

/** The types that have pages of their own. */
function checked_types(): array {
	return array_diff( array_filter( get_post_types(), 'is_post_type_viewable' ), array( 'attachment' ) );
}

/**
 * Whether anyone may read a post on this site. The service is told of no other.
 *
 * @param WP_Post|null $post A post.
 */
function is_public( ?WP_Post $post ): bool {
	return $post && 'publish' === $post->post_status && '' === $post->post_password
		&& in_array( $post->post_type, checked_types(), true )
		// A plugin can point a permalink anywhere, and one that the service refuses would hold up all other posts.
		&& is_on_home_host( get_permalink( $post ) );
}

/**
 * Marks a public post for a check. Saving never waits for the service.
 *
 * @param int          $post_id   Its ID.
 * @param WP_Post      $post      The post as it was saved.
 * @param bool         $is_update Whether it existed before.
 * @param WP_Post|null $before    The post as it was then.
 */
function post_saved( int $post_id, WP_Post $post, bool $is_update, ?WP_Post $before ): void {
	if ( is_public( $before ) ) {
		forget_removed_links( $post_id );
	}
	$has_news = is_public( $post ) && ( ! is_public( $before ) || $before->post_content !== $post->post_content );
	// An import is left to the next check of the site, which asks for each link only once.
	if ( $has_news && ! defined( 'WP_IMPORTING' ) && connection() ) {
		update_post_meta( $post_id, CHANGED, wp_generate_uuid4() );
		work_soon( 0 );
	}
}

/**
 * Posts that wait for a check: the mark of each by its ID.
 *
 * @param int $limit The most to return.
 */
function changed_posts( int $limit ): array {
	global $wpdb;
	$rows = $wpdb->get_results( $wpdb->prepare( "SELECT post_id, meta_value FROM $wpdb->postmeta WHERE meta_key = %s LIMIT %d", CHANGED, $limit ) );
	return array_column( $rows, 'meta_value', 'post_id' );
}

/**
 * The next published post on the way from the newest to the oldest, or 0 after the last.
 *
 * @param int $post_id The one before.
 */
function next_older_post( int $post_id ): int {
	global $wpdb;
	$types = implode( ',', checked_types() );
	return (int) $wpdb->get_var( $wpdb->prepare( "SELECT ID FROM $wpdb->posts WHERE ID < %d AND post_status = 'publish' AND FIND_IN_SET( post_type, %s ) ORDER BY ID DESC LIMIT 1", $post_id, $types ) );
}

/**
 * The ID of the post that a page shows, or 0 for an archive or the like.
 *
 * @param string $page The page's address.
 */
function post_id_at( string $page ): int {
	static $known = array();

	// With plain permalinks a custom type is at `?type=name`, which url_to_postid() does not read.
	wp_parse_str( (string) wp_parse_url( $page, PHP_URL_QUERY ), $query );
	foreach ( array_filter( $query, 'is_string' ) as $variable => $name ) {
		$types = get_post_types( array( 'query_var' => (string) $variable ) );
		if ( $types ) {
			return get_page_by_path( $name, OBJECT, $types )->ID ?? 0;
		}
	}
	$known[ $page ] ??= url_to_postid( $page );
	return $known[ $page ];
}

/**
 * Whether a link stands in a public post's own content, and not merely on its page.
 *
 * @param WP_Post|null $post A post.
 * @param string       $url  A link as the service reports it.
 */
function holds_link( ?WP_Post $post, string $url ): bool {
	static $known = array();

	if ( ! is_public( $post ) ) {
		return false;
	}
	$base    = get_permalink( $post );
	$version = md5( $base . $post->post_content );
	if ( ! isset( $known[ $version ] ) ) {
		// The same hundred pages are reported for each link of the theme.
		$known = array_slice( $known, -200 ) + array( $version => array() );
		swap_links(
			$post->post_content,
			function ( string $written ) use ( &$known, $version, $base ): void {
				$known[ $version ][ comparable( $written, $base ) ] = true;
			}
		);
	}
	return isset( $known[ $version ][ comparable( $url, $base ) ] );
}
