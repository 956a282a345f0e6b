<?php
/**
 * Makes fixes, keeps a record of them, and undoes them.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

const FIX_SECONDS    = 20;
const KEEP_FIXES_FOR = 90 * DAY_IN_SECONDS;

/**
 * Replaces or unlinks a link in some documents as they are now.
 *
 * @param int         $fix_id    The fix's row.
 * @param string      $url       The link.
 * @param string|null $to        The new address, or null to unlink.
 * @param string[]    $documents Their ids.
 * @return array How many are `fixed`, why others were `left`, by document, and how many there was no time for (`rest`).
 */
function apply_fix( int $fix_id, string $url, ?string $to, array $documents ): array {
	$deadline = time() + FIX_SECONDS;
	$done     = array();
	$fixed    = 0;
	$left     = array();
	while ( $documents && time() <= $deadline ) {
		$document = array_shift( $documents );
		try {
			fix_document( $fix_id, $document, $url, $to, $done );
			++$fixed;
		} catch ( RuntimeException $error ) {
			$left[ $document ] = $error->getMessage();
			enqueue( array( $document ) );
		}
		forget_loaded_posts();
	}
	return compact( 'fixed', 'left' ) + array( 'rest' => count( $documents ) );
}

/**
 * Fixes one document.
 *
 * @param int         $fix_id   The fix's row.
 * @param string      $document Its id.
 * @param string      $url      The link.
 * @param string|null $to       As for apply_fix().
 * @param array       $done     The fields that this fix has changed, as keys.
 * @throws RuntimeException With the reason why it was left as it is.
 */
function fix_document( int $fix_id, string $document, string $url, ?string $to, array &$done ): void {
	global $wpdb;
	$subject = subject_of( $document );
	if ( ! $subject ) {
		throw new RuntimeException( __( 'It is no longer public.', 'doorknock' ) );
	}
	$base   = base_of( $subject );
	$fields = fields_with( $subject, $url, $to );
	foreach ( $fields as $field ) {
		$text_before = read_field( $field );
		write_field( $field, fix_text( $field, $text_before, $base, $url, $to ) );
		$hash_after = md5( read_field( $field ) );
		$wpdb->insert( table( 'edits' ), compact( 'fix_id', 'field', 'base', 'text_before', 'hash_after' ) );
		$done[ $field ] = true;
	}
	$remains = fields_with( subject_of( $document ) ?? $subject, $url, '#' );
	if ( $remains ) {
		throw new RuntimeException( __( 'The link is an image, an embed, a menu item or the like there, and needs a new address.', 'doorknock' ) );
	}
	// A pattern that several posts show is changed with the first of them.
	$shares = array_filter( array_keys( embedded_posts( $subject->post_content ?? '' ) ), fn( int $id ): bool => isset( $done[ "content-$id" ] ) );
	if ( ! $fields && ! $shares ) {
		throw new RuntimeException( __( 'Its own text does not hold this link, or no longer does.', 'doorknock' ) );
	}
	drop_place( md5( $url ), $document );
}

/**
 * Takes a fix back. Words that were written since stay.
 *
 * @param object $fix A row of the fixes.
 * @return array Why some fields were left, by field.
 */
function undo_fix( object $fix ): array {
	global $wpdb;
	$left = array();
	foreach ( fields_of_fix( $fix->id ) as $field ) {
		$key  = array( 'fix_id' => $fix->id ) + compact( 'field' );
		$edit = $wpdb->get_row( $wpdb->prepare( 'SELECT * FROM ' . table( 'edits' ) . ' WHERE fix_id = %d AND field = %s', $fix->id, $field ) );
		try {
			if ( owner_of( $field ) ) {
				write_field( $field, undone_text( $fix, $edit ) );
			}
			$wpdb->delete( table( 'edits' ), $key );
		} catch ( RuntimeException $error ) {
			$left[ $field ] = $error->getMessage();
		}
		forget_loaded_posts();
	}
	return $left;
}

/**
 * A field's text without a fix.
 *
 * @param object $fix  A row of the fixes.
 * @param object $edit One of its edits.
 * @throws RuntimeException If later edits are in the way.
 */
function undone_text( object $fix, object $edit ): string {
	$text = read_field( $edit->field );
	if ( md5( $text ) === $edit->hash_after ) {
		return $edit->text_before;
	}
	$swap_back = fn( string $from ): string => fix_text( $edit->field, $from, $edit->base, $fix->new_url, $fix->old_url );
	// Had the text linked to the new address already, there would be no telling which link to change back.
	if ( null === $fix->new_url || $swap_back( $edit->text_before ) !== $edit->text_before || $swap_back( $text ) === $text ) {
		throw new RuntimeException( __( 'It has been edited since, so put the link back in the editor.', 'doorknock' ) );
	}
	return $swap_back( $text );
}

/**
 * The fields in which a fix stands.
 *
 * @param int $fix_id The fix's row.
 */
function fields_of_fix( int $fix_id ): array {
	global $wpdb;
	return $wpdb->get_col( $wpdb->prepare( 'SELECT field FROM ' . table( 'edits' ) . ' WHERE fix_id = %d', $fix_id ) );
}

/** Drops the record of fixes that are too old to undo. */
function forget_old_fixes(): void {
	global $wpdb;
	$wpdb->query( $wpdb->prepare( 'DELETE FROM ' . table( 'fixes' ) . ' WHERE made_at < %d', time() - KEEP_FIXES_FOR ) );
	$wpdb->query( 'DELETE FROM ' . table( 'edits' ) . ' WHERE fix_id NOT IN ( SELECT id FROM ' . table( 'fixes' ) . ' )' );
}
