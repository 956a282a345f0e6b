<?php
/**
 * The background work, which WP-Cron runs hourly, and every minute while checks are under way.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;
use WP_Upgrader;

const RUN_SECONDS  = 20;
const MOST_RUNNING = 5;
/** Without a proof, the service sends one host 5,000 requests a day. A round leaves some for new posts. */
const ROUND_LINKS_A_DAY = 4000;

/** Keeps the hourly run on the schedule. */
function schedule(): void {
	if ( ! wp_next_scheduled( 'doorknock_hourly' ) && connection() ) {
		wp_schedule_event( time() + HOUR_IN_SECONDS, 'hourly', 'doorknock_hourly' );
	}
}

/** Takes all runs off the schedule. */
function unschedule(): void {
	array_map( 'wp_unschedule_hook', array( 'doorknock_hourly', 'doorknock_soon' ) );
}

/**
 * Asks for one more run. WordPress drops the request if one is about to happen.
 *
 * @param int $seconds From now.
 */
function work_soon( int $seconds ): void {
	wp_schedule_single_event( time() + $seconds, 'doorknock_soon' );
}

/**
 * Does whatever is due. What fails stays due, and the error is kept for a notice.
 *
 * @param bool $check_site Whether to prove and check the site ahead of its schedule.
 * @return bool False if another run is under way, or the site is not connected.
 */
function work( bool $check_site = false ): bool {
	require_once ABSPATH . 'wp-admin/includes/class-wp-upgrader.php';
	if ( ! connection() ) {
		return false;
	}
	if ( ! WP_Upgrader::create_lock( 'doorknock', 5 * MINUTE_IN_SECONDS ) ) {
		work_soon( MINUTE_IN_SECONDS );
		return false;
	}
	$state = state();
	if ( $check_site ) {
		$state->proof_due_at = 0;
		$state->site_due_at  = isset( $state->running[ SITE ] ) ? $state->site_due_at : min( $state->site_due_at, time() );
	}
	try {
		advance( $state );
		$state->error = null;
		if ( $state->running || changed_posts( 1 ) ) {
			work_soon( MINUTE_IN_SECONDS );
		}
	} catch ( RuntimeException $error ) {
		$state->error = $error->getMessage();
	} finally {
		save_state( $state );
		WP_Upgrader::release_lock( 'doorknock' );
	}
	return true;
}

/**
 * Takes each step that is due.
 *
 * @param object $state From state().
 */
function advance( object $state ): void {
	$deadline = time() + RUN_SECONDS;
	if ( $state->proof_due_at <= time() && ! is_in_subdirectory() ) {
		keep_proof( $state );
	}
	foreach ( array_keys( $state->running ) as $subject ) {
		collect_check( $state, $subject, $deadline );
	}
	check_changed_posts( $state );
	if ( $state->site_due_at <= time() && ! isset( $state->running[ SITE ] ) ) {
		check_site( $state );
	}
	if ( $state->round ) {
		continue_round( $state );
	}
}

/**
 * Starts checks of the posts that were published or edited.
 *
 * @param object $state From state().
 */
function check_changed_posts( object $state ): void {
	$waiting = array_diff_key( changed_posts( MOST_RUNNING ), $state->running );
	foreach ( array_slice( $waiting, 0, max( 0, MOST_RUNNING - count( $state->running ) ), true ) as $post_id => $mark ) {
		if ( is_public( get_post( $post_id ) ) ) {
			start_check( $state, $post_id, $mark );
		}
		// An edit made meanwhile has left another mark, which stays.
		delete_metadata( 'post', $post_id, CHANGED, $mark );
	}
}

/**
 * Starts a crawl or, where the service allows none, a round: a check of each post's page in turn.
 *
 * @param object $state From state().
 * @throws RuntimeException When the service can't be used.
 */
function check_site( object $state ): void {
	try {
		if ( ! is_in_subdirectory() ) {
			start_check( $state, SITE, "crawl $state->site_due_at" );
		}
	} catch ( RuntimeException $error ) {
		if ( 403 !== $error->getCode() ) {
			throw $error;
		}
	}
	// A round that has outlasted its week goes on, or the oldest posts would never have their turn.
	$state->round       = isset( $state->running[ SITE ] ) ? null : $state->round ?? array(
		'started_at' => microtime( true ),
		'post_id'    => PHP_INT_MAX,
		'posts'      => 0,
	);
	$state->site_due_at = time() + WEEK_IN_SECONDS;
}

/**
 * Starts the round's next checks, or ends it.
 *
 * @param object $state From state().
 */
function continue_round( object $state ): void {
	$post_id = next_older_post( $state->round['post_id'] );
	if ( ! $post_id && ! $state->running ) {
		if ( ! $state->failure ) {
			forget_unseen_links( SITE, $state->round['started_at'] );
			$state->last = array( 'ended_at' => time() );
		}
		$state->round = null;
	}
	while ( $post_id && count( $state->running ) < MOST_RUNNING && links_today( $state ) < ROUND_LINKS_A_DAY ) {
		if ( is_public( get_post( $post_id ) ) && ! isset( $state->running[ $post_id ] ) ) {
			start_check( $state, $post_id, "round {$state->round['started_at']}" );
			++$state->round['posts'];
		}
		$state->round['post_id'] = $post_id;
		$post_id                 = next_older_post( $post_id );
	}
}
