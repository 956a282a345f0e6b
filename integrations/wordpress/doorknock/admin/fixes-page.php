<?php
/**
 * The tab of fixes that can be undone.
 *
 * @package Doorknock
 */

namespace Doorknock;

/**
 * SQL for the fixes that stand somewhere, and match a search of their addresses.
 *
 * @param string $search What was typed.
 */
function matching_fixes( string $search ): string {
	global $wpdb;
	return table( 'fixes' ) . ' WHERE id IN ( SELECT fix_id FROM ' . table( 'edits' ) . ' )' . $wpdb->prepare( " AND CONCAT_WS( ' ', old_url, new_url ) LIKE %s", '%' . $wpdb->esc_like( $search ) . '%' );
}

/**
 * How many there are.
 *
 * @param string $search As for matching_fixes().
 */
function count_fixes( string $search ): int {
	global $wpdb;
	return (int) $wpdb->get_var( 'SELECT COUNT(*) FROM ' . matching_fixes( $search ) );
}

/**
 * Some of them, the newest first.
 *
 * @param string $search As for matching_fixes().
 * @param int    $offset How many to pass over.
 * @param int    $limit  The most to return.
 */
function list_fixes( string $search, int $offset, int $limit ): array {
	global $wpdb;
	return $wpdb->get_results( 'SELECT * FROM ' . matching_fixes( $search ) . $wpdb->prepare( ' ORDER BY id DESC LIMIT %d, %d', $offset, $limit ) );
}

/**
 * Prints a row.
 *
 * @param object $fix From list_fixes().
 */
function show_fix( object $fix ): void {
	$fields = fields_of_fix( $fix->id );
	$owners = array_filter( array_map( __NAMESPACE__ . '\owner_of', array_slice( $fields, 0, PLACES_LISTED ) ) );
	echo '<tr><td>';
	show_address( $fix->old_url );
	echo '</td><td>';
	// A post may have been made private since.
	show_places( array_filter( $owners, __NAMESPACE__ . '\may_edit' ), count( $fields ) );
	/* translators: 1: A length of time, such as "2 days". 2: A user's name. */
	printf( '</td><td>%s</td><td>', esc_html( sprintf( __( '%1$s ago, by %2$s', 'doorknock' ), human_time_diff( $fix->made_at ), get_userdata( $fix->user_id )->display_name ?? '?' ) ) );
	null === $fix->new_url ? esc_html_e( 'Unlinked', 'doorknock' ) : show_address( $fix->new_url );
	show_undo_button( $fix->id );
	echo '</td></tr>';
}

/**
 * Prints the button that takes a fix back.
 *
 * @param int $fix_id The fix's row.
 */
function show_undo_button( int $fix_id ): void {
	open_form( 'undo', array( 'fix' => $fix_id ) );
	printf( '<button class="button">%s</button></form>', esc_html__( 'Undo', 'doorknock' ) );
}
