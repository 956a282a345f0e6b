<?php
/**
 * The stored texts that a fix can change. A field's id is `content-ID`, `menu-ID`, `comment-ID` or `website-ID`.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;
use WP_Comment;
use WP_Post;

/**
 * The fields of a document that spell a link out. There are none if, say, a shortcode makes it.
 *
 * @param WP_Post|WP_Comment $subject From subject_of().
 * @param string             $url     A link as the service reports it.
 * @param string|null        $to      Keeps to the fields where it can become this address, or be unlinked if null.
 */
function fields_with( object $subject, string $url, ?string $to ): array {
	if ( $subject instanceof WP_Comment ) {
		$fields = array( "comment-$subject->comment_ID", "website-$subject->comment_ID" );
	} elseif ( 'nav_menu_item' === $subject->post_type ) {
		$fields = array( "menu-$subject->ID" );
	} else {
		$fields = array_map( fn( int $id ): string => "content-$id", array( $subject->ID, ...array_keys( embedded_posts( $subject->post_content ) ) ) );
	}
	$base = base_of( $subject );
	return array_values( array_filter( $fields, fn( string $field ): bool => fix_text( $field, read_field( $field ), $base, $url, $to ) !== read_field( $field ) ) );
}

/**
 * A field's text with a link replaced or unlinked.
 *
 * @param string      $field Its id.
 * @param string      $text  Its text.
 * @param string      $base  Where relative links start.
 * @param string      $url   The link.
 * @param string|null $to    The new address, or null to unlink.
 */
function fix_text( string $field, string $text, string $base, string $url, ?string $to ): string {
	$wanted   = comparable( $url, $base );
	$is_meant = fn( string $written ): bool => comparable( $written, $base ) === $wanted;
	$kind     = strtok( $field, '-' );
	if ( 'menu' === $kind || 'website' === $kind ) {
		// A commenter's name can do without a link. A menu's item can't.
		return '' !== $text && $is_meant( unescape( $text ) ) ? $to ?? ( 'menu' === $kind ? $text : '' ) : $text;
	}
	// WordPress makes links of the bare addresses in a comment, and would again after an unlinking.
	$html  = 'comment' === $kind && null !== $to ? make_clickable( $text ) : $text;
	$fixed = null === $to ? unlink_links( $html, $is_meant ) : swap_links( $html, fn( string $written ): ?string => $is_meant( $written ) ? $to : null );
	return $fixed === $html ? $text : $fixed;
}

/**
 * The post or comment that has a field, unless it was deleted.
 *
 * @param string $field Its id.
 * @return WP_Post|WP_Comment|null
 */
function owner_of( string $field ): ?object {
	list( $kind, $id ) = explode( '-', $field );
	return 'content' === $kind || 'menu' === $kind ? get_post( $id ) : get_comment( $id );
}

/**
 * A field's text.
 *
 * @param string $field Its id.
 */
function read_field( string $field ): string {
	$names = array(
		'content' => 'post_content',
		'menu'    => '_menu_item_url',
		'comment' => 'comment_content',
		'website' => 'comment_author_url',
	);
	return (string) ( owner_of( $field )->{$names[ strtok( $field, '-' ) ]} ?? '' );
}

/**
 * Whether the user may change a post or a comment.
 *
 * @param WP_Post|WP_Comment $owner A post of any type, or a comment.
 */
function may_edit( object $owner ): bool {
	return $owner instanceof WP_Comment ? current_user_can( 'edit_comment', $owner->comment_ID ) : current_user_can( 'edit_post', $owner->ID );
}

/**
 * Saves a field and nothing else.
 *
 * @param string $field Its id.
 * @param string $text  Its text, with a sanitized address put in.
 * @throws RuntimeException With a sentence that says why it was left as it is.
 */
function write_field( string $field, string $text ): void {
	global $wpdb;
	$owner = owner_of( $field );
	$kind  = strtok( $field, '-' );
	if ( ! may_edit( $owner ) ) {
		throw new RuntimeException( __( 'You are not allowed to edit it.', 'doorknock' ) );
	}
	if ( 'content' === $kind ) {
		save_content( $owner, $text );
	} elseif ( 'menu' === $kind ) {
		update_post_meta( $owner->ID, '_menu_item_url', wp_slash( $text ) );
		enqueue( array( "post-$owner->ID" ) );
	} else {
		// wp_update_comment() would filter all of the comment's text again.
		$wpdb->update( $wpdb->comments, array( 'comment' === $kind ? 'comment_content' : 'comment_author_url' => $text ), array( 'comment_ID' => $owner->comment_ID ) );
		clean_comment_cache( $owner->comment_ID );
		do_action( 'edit_comment', (int) $owner->comment_ID, get_comment( $owner->comment_ID, ARRAY_A ) );
	}
	if ( read_field( $field ) !== $text && 'content' !== $kind ) {
		throw new RuntimeException( __( 'It could not be saved.', 'doorknock' ) );
	}
}

/**
 * Saves a post's content, as a revision like any other.
 *
 * @param WP_Post $post    The post.
 * @param string  $content Its new content.
 * @throws RuntimeException As write_field().
 */
function save_content( WP_Post $post, string $content ): void {
	$editor = wp_check_post_lock( $post->ID );
	if ( $editor ) {
		/* translators: %s: A user's name. */
		throw new RuntimeException( sprintf( __( '%s is editing it.', 'doorknock' ), get_userdata( $editor )->display_name ) );
	}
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
	if ( is_wp_error( $saved ) ) {
		throw new RuntimeException( $saved->get_error_message() );
	}
}
