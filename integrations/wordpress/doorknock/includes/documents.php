<?php
/**
 * Content as the service is told of it. A document's id is `post-ID` or `comment-ID`, so it outlasts a new slug.
 *
 * @package Doorknock
 */

namespace Doorknock;

use WP_Comment;
use WP_Post;

/**
 * Whether an id is one of the plugin's. Other programs can push to the same monitor.
 *
 * @param string|null $document A document's id.
 */
function is_own_document( ?string $document ): bool {
	return (bool) preg_match( '~^(post|comment)-[1-9]\d{0,19}$~D', (string) $document );
}

/**
 * The post or comment behind a document, if visitors can see it. The service is told of no other.
 *
 * @param string $document A document's id.
 * @return WP_Post|WP_Comment|null
 */
function subject_of( string $document ): ?object {
	if ( ! is_own_document( $document ) ) {
		return null;
	}
	list( $kind, $id ) = explode( '-', $document );
	if ( 'post' === $kind ) {
		$post = get_post( $id );
		return is_public( $post ) || is_site_wide( $post ) ? $post : null;
	}
	$comment  = get_comment( $id );
	$is_shown = $comment && '1' === $comment->comment_approved && $comment->comment_post_ID
		// Notes of editors and of shops are comments too.
		&& in_array( $comment->comment_type, array( '', 'comment', 'review', 'pingback', 'trackback' ), true );
	return $is_shown && is_public( get_post( $comment->comment_post_ID ) ) ? $comment : null;
}

/**
 * The address from which a subject's relative links start.
 *
 * @param WP_Post|WP_Comment $subject From subject_of().
 */
function base_of( object $subject ): string {
	$post = $subject instanceof WP_Comment ? get_post( $subject->comment_post_ID ) : $subject;
	return is_public( $post ) ? get_permalink( $post ) : home_url( '/' );
}

/**
 * A name for people, as plain text.
 *
 * @param WP_Post|WP_Comment $subject A post of any type, or a comment.
 */
function title_of( object $subject ): string {
	if ( $subject instanceof WP_Comment ) {
		/* translators: %s: A post's title. */
		return sprintf( __( 'Comment on %s', 'doorknock' ), title_of( get_post( $subject->comment_post_ID ) ) );
	}
	$title = 'nav_menu_item' === $subject->post_type ? menu_of( $subject )->name ?? '' : get_the_title( $subject );
	$title = '' === $title ? __( '(no title)', 'doorknock' ) : unescape( wp_strip_all_tags( $title ) );
	/* translators: %s: A menu's name. */
	$menu = __( 'Menu: %s', 'doorknock' );
	/* translators: %s: A template's name. */
	$template = __( 'Template: %s', 'doorknock' );
	$formats  = array(
		'nav_menu_item'    => $menu,
		'wp_navigation'    => $menu,
		'wp_template'      => $template,
		'wp_template_part' => $template,
		/* translators: %s: A pattern's name. */
		'wp_block'         => __( 'Pattern: %s', 'doorknock' ),
	);
	return sprintf( $formats[ $subject->post_type ] ?? '%s', $title );
}

/**
 * The menu that an item is in.
 *
 * @param WP_Post $item The item.
 */
function menu_of( WP_Post $item ): ?object {
	$menus = get_the_terms( $item, 'nav_menu' );
	return is_array( $menus ) ? $menus[0] : null;
}

/**
 * A document for the API, or null if the service is to have none.
 *
 * @param string $document Its id.
 */
function read_document( string $document ): ?array {
	$subject = subject_of( $document );
	$html    = $subject ? html_of( $subject ) : '';
	if ( '' === $html ) {
		return null;
	}
	return array(
		'id'    => $document,
		'url'   => base_of( $subject ),
		'title' => title_of( $subject ),
		'html'  => $html,
	);
}

/**
 * HTML that has a subject's links.
 *
 * @param WP_Post|WP_Comment $subject From subject_of().
 */
function html_of( object $subject ): string {
	$anchor = fn( string $url, string $label = '' ): string => '' === $url ? '' : sprintf( '<a href="%s">%s</a>', escape( $url ), esc_html( $label ) );
	if ( $subject instanceof WP_Comment ) {
		$text = make_clickable( $subject->comment_content );
		return $anchor( unescape( $subject->comment_author_url ), $subject->comment_author ) . ( links_in( $text ) ? $text : '' );
	}
	if ( 'nav_menu_item' === $subject->post_type ) {
		return $anchor( unescape( (string) get_post_meta( $subject->ID, '_menu_item_url', true ) ), $subject->post_title );
	}
	// Rendered, a template would bring along the posts that it lists.
	return is_public( $subject ) ? render( $subject ) : implode( array_map( $anchor, links_with_embedded( $subject->post_content ) ) );
}

/**
 * The addresses written in some content, and in the patterns and menus that it shows.
 *
 * @param string $content A post's content.
 */
function links_with_embedded( string $content ): array {
	return links_in( implode( "\n", array( $content, ...array_column( embedded_posts( $content ), 'post_content' ) ) ) );
}

/**
 * All pages of a post as a visitor gets them, with shortcodes, patterns and page builders at work.
 *
 * @param WP_Post $post A public post.
 */
function render( WP_Post $post ): string {
	$current = $GLOBALS['post'] ?? null;
	$user_id = get_current_user_id();
	$level   = ob_get_level();
	wp_set_current_user( 0 );
	$GLOBALS['post'] = $post;
	setup_postdata( $post );
	// Some shortcodes print what they should return.
	ob_start();
	try {
		return apply_filters( 'the_content', $post->post_content ) . ob_get_contents();
	} finally {
		while ( ob_get_level() > $level ) {
			ob_end_clean();
		}
		$GLOBALS['post'] = $current;
		wp_set_current_user( $user_id );
	}
}
