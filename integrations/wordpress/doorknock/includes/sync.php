<?php
/**
 * Copies the monitor's lists. What is broken, and where, is for the service to say.
 *
 * @package Doorknock
 */

namespace Doorknock;

const LISTS_TO_FIX   = array( 'broken', 'down', 'dead', 'fragment', 'unconfirmed' );
const LISTS_IN_DOUBT = array( 'unreachable', 'unanswered' );

/**
 * Keeps the present rows for a new monitor, until that has looked for itself.
 *
 * @param object $state From state().
 */
function inherit_list( object $state ): void {
	global $wpdb;
	$wpdb->query( 'UPDATE ' . table( 'list' ) . " SET sync = NULL, places_hash = ''" );
	$state->sync         = null;
	$state->shown        = null;
	$state->sweep_due_at = 0;
}

/**
 * Reads on in the lists. Rows leave only after a whole reading that did not have them.
 *
 * @param object $state    From state().
 * @param int    $deadline When to leave the rest to the next run.
 */
function sync_links( object $state, int $deadline ): void {
	global $wpdb;
	$state->sync ??= array(
		'id'      => wp_generate_uuid4(),
		'monitor' => call_monitor( $state, 'GET', 'summary' ),
		'is_sent' => ! count_waiting() && ! failed_documents(),
		'queries' => array( 'list=' . implode( ',', array( ...LISTS_TO_FIX, ...LISTS_IN_DOUBT, 'dismissed' ) ), 'list=working&suggestion=moved' ),
		'cursor'  => '',
	);
	while ( $state->sync['queries'] ) {
		$page = call_monitor( $state, "GET /links?{$state->sync['queries'][0]}&limit=100&cursor=" . rawurlencode( $state->sync['cursor'] ), 'items' );
		foreach ( $page['items'] as $link ) {
			sync_link( $state, $link );
		}
		$state->sync['cursor'] = (string) $page['next'];
		if ( null === $page['next'] ) {
			array_shift( $state->sync['queries'] );
		} elseif ( time() > $deadline ) {
			return;
		}
	}

	list( 'id' => $id, 'monitor' => $monitor, 'is_sent' => $is_sent ) = $state->sync;
	delete_links( $wpdb->prepare( 'sync <> %s', $id ) );
	if ( $is_sent && ! is_checking( $monitor ) ) {
		$has_gaps = $monitor['sourceError'] || $monitor['cutShort'] || $monitor['unreadPages'];
		delete_links( $has_gaps ? 'sync IS NULL AND is_in_content' : 'sync IS NULL' );
	}
	$state->shown = $monitor;
	$state->sync  = null;
}

/**
 * Stores one link.
 *
 * @param object $state From state().
 * @param array  $link  As the API gives it.
 */
function sync_link( object $state, array $link ): void {
	$hash   = md5( $link['url'] );
	$before = find_link( $hash );
	if ( $before && null === $before->sync && 'dismissed' === $before->tab && ! $link['dismissed'] ) {
		$link = call_monitor( $state, 'POST /dismissals', 'list', array( 'url' => $link['url'] ) );
	}
	// Until all content is sent, a new monitor knows only some of an inherited link's places.
	if ( $before && null === $before->sync && count_waiting() ) {
		return;
	}
	$places_hash   = md5( wp_json_encode( array( $link['sourceCount'], $link['sources'] ) ) );
	$is_in_content = ( $before->places_hash ?? null ) === $places_hash ? (bool) $before->is_in_content : store_places( $hash, all_places( $state, $link ) );

	// Archives and other pages showed what the content had. They hold the link until the next crawl has read them.
	list( 'lastRunAt' => $run, 'running' => $is_running ) = $state->sync['monitor'];
	$left_in_run = $is_in_content ? null : $before->left_in_run ?? null;
	if ( ! $is_in_content && ( $before->is_in_content ?? false ) ) {
		$left_in_run      = (string) $run;
		$state->wants_run = $state->wants_run || 'working' !== $link['list'];
	} elseif ( (string) $run !== $left_in_run && ! $is_running ) {
		$left_in_run = null;
	}
	$tab = null === $left_in_run ? tab_of( $link, $before->tab ?? null ) : AWAITS_CRAWL;
	// WordPress and themes link to many an address that redirects, and nothing can be done about those here.
	$tab = 'working' === $link['list'] && ! $is_in_content ? 'none' : $tab;
	store_link( $link, array( 'sync' => $state->sync['id'] ) + compact( 'tab', 'places_hash', 'is_in_content', 'left_in_run' ) );
}

/**
 * The tab for a link. One that was broken, and whose site is now silent, is no better for it.
 *
 * @param array       $link   As the API gives it.
 * @param string|null $before Its tab so far.
 */
function tab_of( array $link, ?string $before ): string {
	if ( in_array( $link['list'], LISTS_IN_DOUBT, true ) ) {
		return 'broken' === $before ? 'broken' : 'doubt';
	}
	if ( in_array( $link['list'], LISTS_TO_FIX, true ) ) {
		return 'broken';
	}
	return 'dismissed' === $link['list'] ? 'dismissed' : 'moved';
}

/**
 * Every place of a link, which itself comes with only the first.
 *
 * @param object $state From state().
 * @param array  $link  As the API gives it.
 */
function all_places( object $state, array $link ): array {
	if ( count( $link['sources'] ) >= $link['sourceCount'] ) {
		return $link['sources'];
	}
	$places = array();
	$cursor = '';
	do {
		$page   = call_monitor( $state, 'GET /places?limit=1000&url=' . rawurlencode( $link['url'] ) . '&cursor=' . rawurlencode( $cursor ), 'items' );
		$cursor = $page['next'];
		foreach ( $page['items'] as $place ) {
			$places[ (string) $place['documentId'] ] ??= $place;
		}
	} while ( null !== $cursor );
	return array_values( $places );
}
