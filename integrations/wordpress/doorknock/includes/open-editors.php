<?php
/**
 * Keeps an editor that was open during a fix from undoing it. Each editor says which fixes it has seen when it saves.
 *
 * @package Doorknock
 */

namespace Doorknock;

/** The newest fix so far. */
function last_fix_id(): int {
	global $wpdb;
	return (int) $wpdb->get_var( 'SELECT MAX( id ) FROM ' . table( 'fixes' ) );
}

/** Prints it into a classic form. The block editor's script sends it as a header. */
function add_last_fix_field(): void {
	static $id = null;
	if ( connection() ) {
		$id ??= last_fix_id();
		printf( '<input type="hidden" name="doorknock_last_fix" value="%d">', (int) $id );
	}
}

/**
 * What an editor saves, with the fixes that were made after it was opened.
 *
 * @param string $field A field's id.
 * @param string $text  Its new text.
 */
function with_later_fixes( string $field, string $text ): string {
	global $wpdb;
	$seen = $_SERVER['HTTP_X_DOORKNOCK_LAST_FIX'] ?? $_POST['doorknock_last_fix'] ?? null;
	if ( null === $seen || ! connection() ) {
		return $text;
	}
	$fixes = $wpdb->get_results( $wpdb->prepare( 'SELECT base, old_url, new_url FROM ' . table( 'edits' ) . ' JOIN ' . table( 'fixes' ) . ' ON id = fix_id WHERE field = %s AND id > %d ORDER BY id', $field, absint( $seen ) ) );
	foreach ( $fixes as $fix ) {
		$text = fix_text( $field, $text, $fix->base, $fix->old_url, $fix->new_url );
	}
	return $text;
}

/**
 * Keeps them in a post.
 *
 * @param array $data  Its slashed fields.
 * @param array $given What the save was given.
 */
function keep_fixes_in_post( array $data, array $given ): array {
	if ( ! empty( $given['ID'] ) ) {
		$content              = wp_unslash( $data['post_content'] );
		$fixed                = with_later_fixes( "content-{$given['ID']}", $content );
		$data['post_content'] = $fixed === $content ? $data['post_content'] : wp_slash( $fixed );
	}
	return $data;
}

/**
 * Keeps them in a comment.
 *
 * @param array|\WP_Error $data Its fields, or another plugin's refusal.
 */
function keep_fixes_in_comment( $data ) {
	if ( is_array( $data ) ) {
		$data['comment_content']    = with_later_fixes( "comment-{$data['comment_ID']}", $data['comment_content'] );
		$data['comment_author_url'] = with_later_fixes( "website-{$data['comment_ID']}", $data['comment_author_url'] );
	}
	return $data;
}

/**
 * Keeps them in a menu's item, and queues it. Its address is saved after its post.
 *
 * @param int $menu_id The menu.
 * @param int $item_id The item.
 */
function menu_item_saved( $menu_id, $item_id ): void {
	$url = with_later_fixes( "menu-$item_id", read_field( "menu-$item_id" ) );
	update_post_meta( $item_id, '_menu_item_url', wp_slash( $url ) );
	enqueue( array( "post-$item_id" ) );
}
