<?php
/**
 * The documents that the service has yet to be told of. One leaves the queue only when the service has it.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;
use Throwable;

const DOCUMENTS_A_REQUEST = 50;
const BYTES_A_REQUEST     = 2 * MB_IN_BYTES;

/**
 * Queues documents ahead of those that were queued by reading the whole site.
 *
 * @param string[] $documents Their ids.
 */
function enqueue( array $documents ): void {
	global $wpdb;
	if ( ! $documents || ! connection() ) {
		return;
	}
	$mark = wp_generate_uuid4();
	foreach ( array_chunk( $documents, 500 ) as $some ) {
		$rows = implode( ',', array_map( fn( string $document ): string => $wpdb->prepare( '( %s, %s, 0 )', $document, $mark ), $some ) );
		$wpdb->query( 'INSERT INTO ' . table( 'queue' ) . " ( document, mark, due_at ) VALUES $rows ON DUPLICATE KEY UPDATE mark = VALUES( mark ), due_at = 0" );
	}
	work_soon( 0 );
}

/** Queues all content, since what a shortcode prints can change without a save, and all that is listed, which may be gone. */
function enqueue_everything(): void {
	global $wpdb;
	if ( ! connection() ) {
		return;
	}
	$types   = implode( ',', array( 'nav_menu_item', ...LAYOUT_TYPES, ...checked_types() ) );
	$sources = array(
		$wpdb->prepare( "CONCAT( 'post-', ID ) FROM $wpdb->posts WHERE post_status = 'publish' AND FIND_IN_SET( post_type, %s )", $types ),
		"CONCAT( 'comment-', comment_ID ) FROM $wpdb->comments WHERE comment_approved = '1' AND ( comment_author_url <> '' OR comment_content REGEXP '://|www[.]|href|src' )",
		'document FROM ' . table( 'places' ) . " WHERE document <> ''",
	);
	foreach ( $sources as $rank => $source ) {
		$wpdb->query( 'INSERT IGNORE INTO ' . table( 'queue' ) . " ( mark, due_at, document ) SELECT '', $rank + 1, $source" );
	}
	work_soon( 0 );
}

/** How many documents wait for their first try. */
function count_waiting(): int {
	global $wpdb;
	return (int) $wpdb->get_var( 'SELECT COUNT(*) FROM ' . table( 'queue' ) . ' WHERE failure IS NULL' );
}

/** Why each document that has failed did so, by its id. */
function failed_documents(): array {
	global $wpdb;
	return array_column( $wpdb->get_results( 'SELECT document, failure FROM ' . table( 'queue' ) . ' WHERE failure IS NOT NULL' ), 'failure', 'document' );
}

/**
 * Sends the documents that are due.
 *
 * @param object $state    From state().
 * @param int    $deadline When to leave the rest to the next run.
 */
function push_documents( object $state, int $deadline ): void {
	global $wpdb;
	do {
		$rows  = $wpdb->get_results( $wpdb->prepare( 'SELECT document, mark FROM ' . table( 'queue' ) . ' WHERE due_at <= %d ORDER BY due_at LIMIT %d', time(), DOCUMENTS_A_REQUEST ) );
		$batch = array();
		$bytes = 0;
		foreach ( $rows as $row ) {
			// Noted first, so that a post whose shortcode kills PHP does not hold up the others for good.
			postpone( $row, __( 'WordPress stopped while it rendered this.', 'doorknock' ) );
			try {
				$row->content = read_document( $row->document );
			} catch ( Throwable $error ) {
				postpone( $row, $error->getMessage() );
				continue;
			}
			postpone( $row, null );
			$batch[] = $row;
			$bytes  += strlen( $row->content['html'] ?? '' );
			if ( $bytes > BYTES_A_REQUEST || time() > $deadline ) {
				break;
			}
		}
		if ( $batch ) {
			send_batch( $state, $batch );
		}
		forget_loaded_posts();
	} while ( $rows && time() <= $deadline );
}

/**
 * Sends some documents. One that the service refuses stays in the queue, and holds up no other.
 *
 * @param object   $state From state().
 * @param object[] $batch Rows of the queue, each with its `content`.
 * @throws RuntimeException When the service can't be used.
 */
function send_batch( object $state, array $batch ): void {
	global $wpdb;
	$edit = array(
		'put'    => array_values( array_filter( array_column( $batch, 'content' ) ) ),
		'remove' => array_column( array_filter( $batch, fn( object $row ): bool => ! $row->content ), 'document' ),
	);
	try {
		call_monitor( $state, 'POST /documents', 'items', $edit );
	} catch ( RuntimeException $error ) {
		if ( ! in_array( $error->getCode(), array( 400, 413, 429 ), true ) ) {
			throw $error;
		}
		if ( 1 === count( $batch ) ) {
			postpone( $batch[0], $error->getMessage() );
			return;
		}
		foreach ( array_chunk( $batch, (int) ceil( count( $batch ) / 2 ) ) as $half ) {
			send_batch( $state, $half );
		}
		return;
	}
	foreach ( $batch as $row ) {
		expire_places( $row->document );
		// An edit made meanwhile has left another mark, and stays.
		$wpdb->delete( table( 'queue' ), wp_array_slice_assoc( (array) $row, array( 'document', 'mark' ) ) );
	}
}

/**
 * Notes why a document failed, and has it tried again within an hour.
 *
 * @param object      $row     A row of the queue.
 * @param string|null $failure A sentence, or null to take the note back.
 */
function postpone( object $row, ?string $failure ): void {
	global $wpdb;
	$due_at = null === $failure ? 0 : time() + HOUR_IN_SECONDS / 2;
	$wpdb->update( table( 'queue' ), compact( 'failure', 'due_at' ), wp_array_slice_assoc( (array) $row, array( 'document', 'mark' ) ) );
}
