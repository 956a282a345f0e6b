<?php
/**
 * The local copy of the monitor's lists, which keeps the list quick, and readable while the service is away.
 *
 * @package Doorknock
 */

namespace Doorknock;

/** For a link that has left the content, and that only a crawl from before the edit still has. */
const AWAITS_CRAWL = 'left';

/**
 * A row of the list, with its link and repairs decoded.
 *
 * @param string $hash The MD5 of its address.
 */
function find_link( string $hash ): ?object {
	global $wpdb;
	$row = $wpdb->get_row( $wpdb->prepare( 'SELECT * FROM ' . table( 'list' ) . ' WHERE url_hash = %s', $hash ) );
	if ( $row ) {
		$row->link        = json_decode( $row->link, true );
		$repairs          = 'moved' === $row->tab ? array() : json_decode( $row->repairs ?? '[]', true );
		$row->suggestions = array_values( array_column( array( ...$row->link['suggestions'], ...$repairs ), null, 'kind' ) );
	}
	return $row;
}

/**
 * Adds or changes a row.
 *
 * @param array $link    As the API gives it.
 * @param array $columns Further columns.
 */
function store_link( array $link, array $columns ): bool {
	global $wpdb;
	$key      = array( 'url_hash' => md5( $link['url'] ) );
	$columns += array(
		'url'  => $link['url'],
		'link' => wp_json_encode( array_diff_key( $link, array_flip( array( 'sources', 'history' ) ) ) ),
	);
	return false !== ( find_link( $key['url_hash'] ) ? $wpdb->update( table( 'list' ), $columns, $key ) : $wpdb->insert( table( 'list' ), $key + $columns ) );
}

/**
 * Replaces a link's places. Crawled pages repeat what documents say, so one is kept only if no document has the link.
 *
 * @param string $hash   As for find_link().
 * @param array  $places As the API gives them.
 * @return bool Whether a document has the link.
 */
function store_places( string $hash, array $places ): bool {
	global $wpdb;
	$in_content = array_filter( $places, fn( array $place ): bool => is_own_document( $place['documentId'] ) );
	$rows       = array_map(
		fn( array $place ): string => $wpdb->prepare( '( %s, %s, %s, %s )', $hash, $in_content ? $place['documentId'] : '', $place['page'], $wpdb->strip_invalid_text_for_column( table( 'places' ), 'label', (string) $place['label'] ) ),
		$in_content ? $in_content : array_slice( $places, 0, 1 )
	);
	$wpdb->delete( table( 'places' ), array( 'url_hash' => $hash ) );
	foreach ( array_chunk( $rows, 500 ) as $some ) {
		$wpdb->query( 'INSERT IGNORE INTO ' . table( 'places' ) . ' ( url_hash, document, page, label ) VALUES ' . implode( ',', $some ) );
	}
	return (bool) $in_content;
}

/**
 * Has the places of a document's links read afresh.
 *
 * @param string $document Its id.
 */
function expire_places( string $document ): void {
	global $wpdb;
	$wpdb->query( $wpdb->prepare( 'UPDATE ' . table( 'list' ) . " SET places_hash = '' WHERE url_hash IN ( SELECT url_hash FROM " . table( 'places' ) . ' WHERE document = %s )', $document ) );
}

/**
 * Takes a place off the list at once, ahead of the service's word.
 *
 * @param string $hash     As for find_link().
 * @param string $document A document's id.
 */
function drop_place( string $hash, string $document ): void {
	global $wpdb;
	expire_places( $document );
	$wpdb->delete( table( 'places' ), array( 'url_hash' => $hash ) + compact( 'document' ) );
	enqueue( array( $document ) );
}

/**
 * Deletes rows with their places.
 *
 * @param string $condition Prepared SQL about the list.
 */
function delete_links( string $condition ): void {
	global $wpdb;
	$wpdb->query( 'DELETE FROM ' . table( 'list' ) . " WHERE $condition" );
	$wpdb->query( 'DELETE FROM ' . table( 'places' ) . ' WHERE url_hash NOT IN ( SELECT url_hash FROM ' . table( 'list' ) . ' )' );
}

/**
 * A link's places, the newest post's first.
 *
 * @param string $hash As for find_link().
 */
function places_of( string $hash ): array {
	global $wpdb;
	return $wpdb->get_results( $wpdb->prepare( 'SELECT * FROM ' . table( 'places' ) . " WHERE url_hash = %s ORDER BY document LIKE 'post%%' DESC, LENGTH( document ) DESC, document DESC", $hash ) );
}

/**
 * SQL for the links that have a place and match a search of addresses, link texts and titles.
 *
 * @param string $search What was typed.
 */
function matching_links( string $search ): string {
	global $wpdb;
	$from = table( 'list' ) . ' list JOIN ' . table( 'places' ) . ' places USING ( url_hash )';
	if ( '' === $search ) {
		return "$from WHERE TRUE";
	}
	$like = fn( string $text ): string => '%' . $wpdb->esc_like( $text ) . '%';
	// Addresses are stored with their escapes.
	$escaped = preg_replace_callback( '~[^!-\~]~', fn( array $byte ): string => rawurlencode( $byte[0] ), $search );
	return "$from LEFT JOIN $wpdb->posts post ON document LIKE 'post%' AND post.ID = CAST( SUBSTRING( document, 6 ) AS SIGNED )"
		. $wpdb->prepare( ' WHERE ( url LIKE %s OR label LIKE %s OR post.post_title LIKE %s OR post.post_title LIKE %s )', $like( $escaped ), $like( $search ), $like( $search ), $like( escape( $search ) ) );
}

/**
 * How many links each tab has.
 *
 * @param string $search As for matching_links().
 */
function count_links( string $search = '' ): array {
	global $wpdb;
	$rows = $wpdb->get_results( 'SELECT tab, COUNT( DISTINCT url_hash ) AS links FROM ' . matching_links( $search ) . ' GROUP BY tab' );
	return array_map( 'intval', array_column( $rows, 'links', 'tab' ) );
}

/**
 * Some of a tab's rows, those in most places first.
 *
 * @param string $tab    Its name.
 * @param string $search As for matching_links().
 * @param int    $offset How many to pass over.
 * @param int    $limit  The most to return.
 */
function list_links( string $tab, string $search, int $offset, int $limit ): array {
	global $wpdb;
	$hashes = $wpdb->get_col( 'SELECT url_hash FROM ' . matching_links( $search ) . $wpdb->prepare( ' AND tab = %s GROUP BY url_hash ORDER BY COUNT(*) DESC, MIN( url ) LIMIT %d, %d', $tab, $offset, $limit ) );
	return array_filter( array_map( __NAMESPACE__ . '\find_link', $hashes ) );
}
