<?php
/**
 * Looks for archive copies of the listed links. The archive is slow, so this has a check of its own.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

const REPAIRS_A_CHECK = 50;

/**
 * Collects the running check's suggestions, and starts the next check.
 *
 * @param object $state From state().
 * @throws RuntimeException When the service can't be used.
 */
function find_repairs( object $state ): void {
	try {
		if ( $state->repair_check ) {
			collect_repairs( $state );
		}
		$state->repair_check ??= start_repairs();
	} catch ( RuntimeException $error ) {
		// The check has expired, or the day's quota is used up. Its links are asked for again later.
		if ( ! in_array( $error->getCode(), array( 404, 429 ), true ) ) {
			throw $error;
		}
		$state->repair_check = null;
	}
}

/** The `id` and `urls` of a new check, or null if no link waits for one. */
function start_repairs(): ?array {
	global $wpdb;
	$terms = wp_array_slice_assoc( terms(), array( 'depth', 'suggest' ) );
	$urls  = $wpdb->get_col( 'SELECT url FROM ' . table( 'list' ) . " WHERE tab = 'broken' AND repairs IS NULL AND sync IS NOT NULL LIMIT " . REPAIRS_A_CHECK );
	if ( ! $urls || empty( $terms['suggest'] ) ) {
		return null;
	}
	$check = call( 'POST /v1/checks', 'id', array( 'urls' => array_map( __NAMESPACE__ . '\with_date', $urls ) ) + $terms );
	return array( 'id' => $check['id'] ) + compact( 'urls' );
}

/**
 * A link with the day of its oldest post, so that the copy shows what the author saw.
 *
 * @param string $url A listed link.
 */
function with_date( string $url ): array {
	$posts = array_filter( array_column( places_of( md5( $url ) ), 'document' ), fn( string $document ): bool => str_starts_with( $document, 'post-' ) );
	$post  = $posts ? subject_of( end( $posts ) ) : null;
	return array_filter( compact( 'url' ) + array( 'citedAt' => $post ? get_post_time( 'Y-m-d', true, $post ) : null ) );
}

/**
 * Stores the check's suggestions, once it has ended.
 *
 * @param object $state From state().
 */
function collect_repairs( object $state ): void {
	global $wpdb;
	$path = "/v1/checks/{$state->repair_check['id']}";
	if ( 'running' === call( "GET $path", 'state' )['state'] ) {
		return;
	}
	$found = array_column( call( "GET $path/links?limit=" . REPAIRS_A_CHECK, 'items' )['items'], 'suggestions', 'url' );
	foreach ( $state->repair_check['urls'] as $url ) {
		$wpdb->update( table( 'list' ), array( 'repairs' => wp_json_encode( $found[ $url ] ?? array() ) ), array( 'url_hash' => md5( $url ) ) );
	}
	$state->repair_check = null;
}

/** Has the links without a copy looked up again, since the archive may have been down. */
function retry_repairs(): void {
	global $wpdb;
	$wpdb->query( 'UPDATE ' . table( 'list' ) . " SET repairs = NULL WHERE repairs = '[]'" );
}
