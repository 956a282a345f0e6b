<?php
/**
 * Which posts are watched. "Post" covers pages and custom types.
 *
 * @package Doorknock
 */

namespace Doorknock;

use WP_Post;

/** What the site editor saves. These have no page of their own. */
const LAYOUT_TYPES = array( 'wp_navigation', 'wp_template', 'wp_template_part' );

/** The types that have pages of their own. */
function checked_types(): array {
	return array_diff( array_filter( get_post_types(), 'is_post_type_viewable' ), array( 'attachment' ) );
}

/**
 * Whether anyone may read a post at an address on this site.
 *
 * @param WP_Post|null $post A post.
 */
function is_public( ?WP_Post $post ): bool {
	return $post && 'publish' === $post->post_status && '' === $post->post_password
		&& in_array( $post->post_type, checked_types(), true )
		// A plugin can point a permalink anywhere, and then nobody sees the post.
		&& is_on_home_host( get_permalink( $post ) );
}

/**
 * Whether a post is a menu's item, or a part of the current theme that was saved in the site editor.
 *
 * @param WP_Post|null $post A post.
 */
function is_site_wide( ?WP_Post $post ): bool {
	if ( ! $post || 'publish' !== $post->post_status ) {
		return false;
	}
	return in_array( $post->post_type, array( 'nav_menu_item', 'wp_navigation' ), true )
		|| ( in_array( $post->post_type, LAYOUT_TYPES, true ) && has_term( get_stylesheet(), 'wp_theme', $post ) );
}

/**
 * The synced patterns and navigation menus that some content shows, however deeply, by ID.
 *
 * @param string    $content A post's content.
 * @param WP_Post[] $found   Those found so far.
 */
function embedded_posts( string $content, array $found = array() ): array {
	preg_match_all( '~<!--\s+wp:(?:block|navigation)\s[^>]*?"ref":\s*(\d+)~', $content, $references );
	foreach ( $references[1] as $id ) {
		$post = $id && ! isset( $found[ $id ] ) ? get_post( $id ) : null;
		if ( $post && 'publish' === $post->post_status && in_array( $post->post_type, array( 'wp_block', 'wp_navigation' ), true ) ) {
			$found = embedded_posts( $post->post_content, $found + array( $id => $post ) );
		}
	}
	return $found;
}

/**
 * The IDs of the published posts that show a pattern or a navigation menu, however deeply.
 *
 * @param int   $id    Its ID.
 * @param int[] $found Those found so far.
 */
function embedding_posts( int $id, array $found = array() ): array {
	global $wpdb;
	$rows = $wpdb->get_results( $wpdb->prepare( "SELECT ID, post_type FROM $wpdb->posts WHERE post_status = 'publish' AND post_content REGEXP %s", "\"ref\": *{$id}[^0-9]" ) );
	foreach ( $rows as $row ) {
		if ( ! isset( $found[ $row->ID ] ) ) {
			$found[ $row->ID ] = (int) $row->ID;
			$found             = 'wp_block' === $row->post_type ? embedding_posts( $row->ID, $found ) : $found;
		}
	}
	return $found;
}

/**
 * Queues all that a save can have changed. Saving never waits for the service.
 *
 * @param int          $post_id   Its ID.
 * @param WP_Post      $post      The post as it was saved.
 * @param bool         $is_update Whether it existed before.
 * @param WP_Post|null $before    The post as it was then.
 */
function post_saved( int $post_id, WP_Post $post, bool $is_update, ?WP_Post $before ): void {
	global $wpdb;
	if ( ! in_array( 'publish', array( $post->post_status, $before->post_status ?? null ), true ) || ! connection() ) {
		return;
	}
	$is_shared = in_array( $post->post_type, array( 'wp_block', 'wp_navigation' ), true );
	if ( ! $is_shared && ! in_array( $post->post_type, array( 'nav_menu_item', ...LAYOUT_TYPES, ...checked_types() ), true ) ) {
		return;
	}
	$posts    = array( $post_id, ...( $is_shared ? embedding_posts( $post_id ) : array() ) );
	$comments = array();
	// A comment is public as long as its post is, and both it and a child page take their address from the post.
	if ( $before && ( is_public( $before ) !== is_public( $post ) || get_permalink( $before ) !== get_permalink( $post ) ) ) {
		$comments = $wpdb->get_col( $wpdb->prepare( "SELECT CONCAT( 'comment-', comment_ID ) FROM $wpdb->comments WHERE comment_post_ID = %d", $post_id ) );
		$children = is_post_type_hierarchical( $post->post_type ) ? get_pages( "child_of=$post_id&post_type=$post->post_type" ) : array();
		$posts    = array( ...$posts, ...array_column( $children, 'ID' ) );
	}
	enqueue( array( ...array_map( fn( int $id ): string => "post-$id", $posts ), ...$comments ) );
}

/**
 * Queues a post that is about to be deleted. Its comments tell of their own deletion.
 *
 * @param int     $post_id Its ID.
 * @param WP_Post $post    The post.
 */
function post_deleted( int $post_id, WP_Post $post ): void {
	post_saved( $post_id, $post, true, $post );
}

/**
 * Queues a comment, unless it is new and not approved, as spam is.
 *
 * @param int|string $comment_id Its ID.
 */
function comment_changed( $comment_id ): void {
	if ( ! doing_action( 'wp_insert_comment' ) || 'approved' === wp_get_comment_status( $comment_id ) ) {
		enqueue( array( "comment-$comment_id" ) );
	}
}
