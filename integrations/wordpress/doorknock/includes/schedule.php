<?php
/**
 * The background work. WP-Cron runs it hourly, and every minute while checks are under way.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

/** For sending, and as long again for reading. */
const STEP_SECONDS = 10;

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

/** Lets the open list drive the work, so that it fills without waiting for WP-Cron. */
function serve_work(): void {
	register_rest_route(
		'doorknock/v1',
		'/work',
		array(
			'methods'             => 'POST',
			'permission_callback' => fn(): bool => current_user_can( 'edit_others_posts' ) && connection(),
			'callback'            => function (): array {
				work();
				return progress( state() );
			},
		)
	);
}

/**
 * Whether more is to come, and a `version` that changes when the list would look different.
 *
 * @param object $state From state().
 */
function progress( object $state ): array {
	global $wpdb;
	$list = $wpdb->get_row( "SELECT COUNT(*), SUM( CRC32( CONCAT_WS( ' ', tab, link, repairs, places_hash ) ) ) FROM " . table( 'list' ) );
	$busy = is_busy( $state );
	return compact( 'busy' ) + array( 'version' => md5( wp_json_encode( array( $list, $busy, $state->error, failed_documents() ) ) ) );
}

/**
 * Whether another run would soon have something to do.
 *
 * @param object $state From state().
 */
function is_busy( object $state ): bool {
	if ( $state->error ) {
		return false;
	}
	return ! $state->shown || $state->sync || $state->repair_check || count_waiting()
		|| ( is_checking( $state->shown ) && ! $state->shown['pausedBecause'] );
}

/**
 * Does whatever is due. What fails stays due, and the error is kept for a notice.
 * Never call it in wp-admin, where many plugins leave their shortcodes out.
 */
function work(): void {
	if ( ! connection() ) {
		return;
	}
	$run = function (): void {
		$state = state();
		try {
			advance( $state );
			$state->error = null;
		} catch ( RuntimeException $error ) {
			$state->error = $error->getMessage();
		}
		save_state( $state );
	};
	// Booked first, in case PHP dies.
	work_soon( MINUTE_IN_SECONDS );
	if ( with_lock( 'state', 0, $run ) && ! is_busy( state() ) ) {
		wp_unschedule_hook( 'doorknock_soon' );
		if ( state()->error ) {
			work_soon( 5 * MINUTE_IN_SECONDS );
		} elseif ( count_waiting() ) {
			// An edit has come in between.
			work_soon( 0 );
		}
	}
}

/**
 * Takes each step that is due.
 *
 * @param object $state From state().
 */
function advance( object $state ): void {
	refresh_monitor( $state );
	if ( $state->sweep_due_at <= time() ) {
		enqueue_everything();
		retry_repairs();
		forget_old_fixes();
		$state->sweep_due_at = time() + WEEK_IN_SECONDS;
	}
	// A post can kill PHP while it is rendered.
	save_state( $state );
	push_documents( $state, time() + STEP_SECONDS );
	sync_links( $state, time() + STEP_SECONDS );
	if ( $state->wants_run && $state->run_asked_at <= time() - HOUR_IN_SECONDS ) {
		ask_for_run( $state );
		$state->shown = call_monitor( $state, 'GET', 'summary' );
	}
	find_repairs( $state );
}
