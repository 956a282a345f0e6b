<?php
/**
 * Replaces a link in a post, as a revision like any other.
 *
 * @package Doorknock
 */

namespace Doorknock;

use WP_Post;

/** Applies the fix to the post as it is now, whatever has happened to it since the check. */
function handle_fix(): void {
	$post_id = absint( $_POST['post'] ?? 0 );
	require_capability( 'edit_others_posts' );
	require_capability( 'edit_post', $post_id );
	check_admin_referer( 'doorknock_fix' );

	$post = get_post( $post_id );
	// This is only compared, and sanitizing it would change it.
	$old = is_string( $_POST['old'] ?? null ) ? wp_unslash( $_POST['old'] ) : '';
	$new = new_address( is_string( $_POST['new'] ?? null ) ? wp_unslash( $_POST['new'] ) : '' );
	if ( ! $new ) {
		finish( 'error', __( 'Enter a web address, such as https://example.org/page or /page.', 'doorknock' ) );
	}
	if ( '' === $old || ! holds_link( $post, $old ) ) {
		forget_removed_links( $post_id );
		finish( 'warning', __( 'The post has changed and no longer shows this link, so it was left as it is.', 'doorknock' ) );
	}
	$editor = wp_check_post_lock( $post_id );
	if ( $editor ) {
		/* translators: %s: A user's name. */
		finish( 'warning', sprintf( __( '%s is editing this post, so it was left as it is.', 'doorknock' ), get_userdata( $editor )->display_name ) );
	}

	$base    = get_permalink( $post );
	$broken  = comparable( $old, $base );
	$content = swap_links( $post->post_content, fn( string $written ): ?string => comparable( $written, $base ) === $broken ? $new : null );
	$saved   = save_content( $post, $content );
	if ( is_wp_error( $saved ) ) {
		finish( 'error', $saved->get_error_message() );
	}
	/* translators: %s: A web address. */
	finish( 'success', sprintf( __( 'The link now leads to %s.', 'doorknock' ), escape( $new ) ) );
}

/**
 * Reads a replacement as people type it. Empty unless it is a web address or a path on this site.
 *
 * @param string $typed What was entered or suggested.
 */
function new_address( string $typed ): string {
	$url = preg_replace( '~^(?=[^\s/:@]+\.[^\s/:@.]+(:\d+)?([/?#]|$))~', 'https://', trim( $typed ) );
	// sanitize_url() deletes the characters that it dislikes, which would make this another address.
	$url = preg_replace_callback( '~["<>\\\\^`{}]~', fn( array $found ): string => rawurlencode( $found[0] ), $url );
	return preg_match( '~^(https?://[^\s/?#]+([/?#]|$)|/)~i', $url ) ? sanitize_url( $url, array( 'http', 'https' ) ) : '';
}

/**
 * Saves new content and nothing else.
 *
 * @param WP_Post $post    The post.
 * @param string  $content Its content, with a sanitized address put in.
 * @return int|\WP_Error As wp_update_post().
 */
function save_content( WP_Post $post, string $content ) {
	// Saving filters all of a post's text: kses strips markup that its author was allowed, and other links gain a `rel`.
	$keep_text = function ( array $filtered, array $sanitized, array $given ) use ( $post ): array {
		$subject = 'revision' === $filtered['post_type'] ? $filtered['post_parent'] : $given['ID'] ?? 0;
		$text    = wp_array_slice_assoc( $given, array( 'post_title', 'post_content', 'post_excerpt', 'post_content_filtered' ) );
		return (int) $subject === $post->ID ? $text + $filtered : $filtered;
	};
	add_filter( 'wp_insert_post_data', $keep_text, 0, 3 );
	// An imported post has no revision yet to go back to.
	wp_save_post_revision( $post->ID );
	$changes = array(
		'ID'            => $post->ID,
		'post_content'  => $content,
		// Left empty, the template stays. Named, it fails the save if a former theme owned it.
		'page_template' => '',
	);
	$saved   = wp_update_post( wp_slash( $changes ), true );
	remove_filter( 'wp_insert_post_data', $keep_text, 0 );
	return $saved;
}
