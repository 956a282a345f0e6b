<?php
/**
 * The buttons that ask something of the service: check, check again and dismiss.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

/**
 * Does something with the state, between two runs of the background work.
 *
 * @param callable $change Takes the state, and saves it if it changes it.
 * @throws RuntimeException If a run does not end in time.
 */
function change_state( callable $change ): void {
	$run = function () use ( $change ): void {
		// This request may have read it before the run ended.
		wp_cache_delete( 'doorknock_state', 'options' );
		$change( state() );
	};
	if ( ! with_lock( 'state', 25, $run ) ) {
		throw new RuntimeException( __( 'Doorknock is at work in the background. Try again in a minute.', 'doorknock' ) );
	}
}

/**
 * The link that a form is about.
 *
 * @throws RuntimeException If it has left the list.
 */
function posted_link(): object {
	$row = find_link( posted( 'link' ) );
	if ( ! $row ) {
		throw new RuntimeException( __( 'This link is no longer on the list, so nothing was changed.', 'doorknock' ) );
	}
	return $row;
}

/**
 * Has links tested now, and the results fetched as they come.
 *
 * @param object   $state From state().
 * @param string[] $urls  Listed links.
 */
function recheck( object $state, array $urls ): void {
	foreach ( array_chunk( $urls, 500 ) as $some ) {
		call_monitor( $state, 'POST /rechecks', 'urls', array( 'urls' => $some ) );
	}
	$state->shown = $state->shown ? array( 'running' => true ) + $state->shown : null;
	$state->error = null;
	save_state( $state );
	work_soon( 0 );
}

/** Sends all content again, asks for a crawl, and tests the listed links. */
function handle_check(): void {
	change_state(
		function ( object $state ): void {
			global $wpdb;
			$state->setup_due_at = 0;
			$state->sweep_due_at = 0;
			refresh_monitor( $state );
			save_state( $state );
			ask_for_run( $state );
			enqueue( array_keys( failed_documents() ) );
			recheck( $state, $wpdb->get_col( 'SELECT url FROM ' . table( 'list' ) . " WHERE tab IN ( 'broken', 'doubt' )" ) );
		}
	);
	finish( 'success', __( 'The site is being checked.', 'doorknock' ) );
}

/** Tests one link. */
function handle_recheck(): void {
	$url = posted_link()->url;
	change_state( fn( object $state ) => recheck( $state, array( $url ) ) );
	finish( 'success', __( 'The link is being tested again. If it works, it leaves the list.', 'doorknock' ) );
}

/** Dismisses a link, or takes that back. The service keeps the choice, so its reports and mail agree. */
function handle_dismiss(): void {
	$row       = posted_link();
	$dismissed = '1' === posted( 'dismissed' );
	change_state(
		function ( object $state ) use ( $row, $dismissed ): void {
			try {
				$link = call_monitor( $state, 'POST /dismissals', 'list', array( 'url' => $row->url ) + compact( 'dismissed' ) );
				store_link( $link, array( 'tab' => tab_of( $link, null ) ) );
			} catch ( RuntimeException $error ) {
				if ( 404 !== $error->getCode() ) {
					throw $error;
				}
				// The monitor has not met this inherited link yet, and is told when it does.
				store_link( $row->link, array( 'tab' => $dismissed ? 'dismissed' : 'broken' ) );
			}
		}
	);
	work_soon( 0 );
	finish( 'success', $dismissed ? __( 'The link is dismissed. You can bring it back under Dismissed.', 'doorknock' ) : __( 'The link is no longer dismissed.', 'doorknock' ) );
}
