<?php
/**
 * Warns of broken links in the block editor, before a post is published.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;
use WP_Error;
use WP_REST_Request;

const DRAFT_SECONDS = 8;
/** The service's first reply has no more results. */
const DRAFT_LINKS = 500;

/** Loads the block editor's script. */
function add_editor_script(): void {
	if ( ! connection() ) {
		return;
	}
	$needs = array( 'wp-api-fetch', 'wp-components', 'wp-data', 'wp-element', 'wp-i18n', 'wp-plugins' );
	wp_enqueue_script( 'doorknock-editor', plugins_url( 'admin/editor.js', __DIR__ ), $needs, filemtime( __DIR__ . '/../admin/editor.js' ), true );
	wp_set_script_translations( 'doorknock-editor', 'doorknock' );
	$settings = array(
		'lastFix' => last_fix_id(),
		'warns'   => 'post' === ( get_current_screen()->base ?? '' ) && may_warn( get_post() ),
	);
	wp_add_inline_script( 'doorknock-editor', 'window.doorknockEditor = ' . wp_json_encode( $settings ), 'before' );
}

/**
 * Whether a post's links may go to the service before it is public.
 *
 * @param \WP_Post|null $post A post.
 */
function may_warn( ?object $post ): bool {
	$is_for_all = $post && in_array( $post->post_type, checked_types(), true ) && 'private' !== $post->post_status && '' === $post->post_password;

	/**
	 * Filters whether the editor checks a post's links.
	 *
	 * @param bool          $is_for_all False for private posts and those with a password.
	 * @param \WP_Post|null $post       The post.
	 */
	return (bool) apply_filters( 'doorknock_warn_in_editor', $is_for_all, $post );
}

/** Serves the check of what is in the editor. */
function serve_draft_check(): void {
	register_rest_route(
		'doorknock/v1',
		'/drafts/(?P<id>\d+)',
		array(
			'methods'             => 'POST',
			'args'                => array(
				'content' => array(
					'type'     => 'string',
					'required' => true,
				),
			),
			'permission_callback' => fn( WP_REST_Request $request ): bool => current_user_can( 'edit_post', (int) $request['id'] ) && connection() && may_warn( get_post( (int) $request['id'] ) ),
			'callback'            => __NAMESPACE__ . '\check_draft',
		)
	);
}

/**
 * Sends a draft's links, and none of its words.
 *
 * @param WP_REST_Request $request Has the post's `id` and its `content`.
 * @return array|WP_Error The `broken` links, and how many there are in `total` and still `pending`.
 */
function check_draft( WP_REST_Request $request ) {
	require_once ABSPATH . 'wp-admin/includes/post.php';
	list( $template, $slug ) = get_sample_permalink( (int) $request['id'] );

	$base = str_replace( array( '%postname%', '%pagename%' ), $slug, $template );
	$urls = array_unique( array_map( fn( string $written ): string => comparable( $written, $base ), links_with_embedded( $request['content'] ) ) );
	// The post's own page is not there yet.
	$is_wanted = fn( string $url ): bool => preg_match( '~^https?://~', $url ) && strtok( $url, '#' ) !== comparable( $base, $base );
	$urls      = array_values( array_filter( $urls, $is_wanted ) );
	try {
		$results = $urls ? check_now( array_slice( $urls, 0, DRAFT_LINKS ), DRAFT_SECONDS ) : array();
	} catch ( RuntimeException $error ) {
		return new WP_Error( 'doorknock_unavailable', $error->getMessage(), array( 'status' => 503 ) );
	}
	$is_news = fn( array $link ): bool => 'broken' === $link['verdict'] && 'dismissed' !== ( find_link( md5( $link['url'] ) )->tab ?? null );
	return array(
		'broken'  => array_map( fn( array $link ): array => wp_array_slice_assoc( $link, array( 'url', 'message' ) ), array_values( array_filter( $results, $is_news ) ) ),
		'total'   => count( $urls ),
		'pending' => count( $urls ) - count( $results ),
	);
}
