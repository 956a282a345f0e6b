<?php
/**
 * Starts checks at the service and collects their results.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

/**
 * Starts a check and notes it as running.
 *
 * @param object $state    From state().
 * @param int    $subject  A post's ID, or SITE for a crawl.
 * @param string $occasion The same for each try at one check, so that a lost reply starts no second one.
 */
function start_check( object $state, int $subject, string $occasion ): void {
	$request = SITE === $subject ? crawl_request() : array( 'page' => get_permalink( $subject ) );

	$request['suggest'] = array( 'archive' );
	$request['exclude'] = machinery();

	/**
	 * Filters the body of `POST /v1/checks`, to add to `exclude` or to set `depth`, say.
	 *
	 * @param array $request The body.
	 */
	$request = apply_filters( 'doorknock_check_request', $request );
	$check   = call( '/v1/checks', $request, array( 'Idempotency-Key' => md5( $occasion . wp_json_encode( $request ) ) ) );

	$state->running[ $subject ] = array(
		'id'         => $check['id'],
		'started_at' => microtime( true ),
		'cursor'     => '',
		'counts'     => null,
	);
}

/** Asks for a crawl with room for every post, its archives and its attachments. */
function crawl_request(): array {
	$posts = array_sum( array_map( fn( string $type ): int => wp_count_posts( $type )->publish, checked_types() ) );
	return array(
		'site'     => trailingslashit( get_option( 'home' ) ),
		'maxPages' => min( 100000, 1000 + 5 * $posts ),
	);
}

/** Patterns for the addresses that WordPress adds to every page. Each would cost this site a request. */
function machinery(): array {
	$host  = home_host();
	$parts = array( '/wp-admin/', '/wp-includes/', '/wp-login.php', '/xmlrpc.php', '/wp-json/', '?rest_route=', '/feed/', '?feed=', 'replytocom=' );
	return array_map( fn( string $part ): string => "://$host*$part", $parts );
}

/**
 * Reads a running check and, once it has ended, stores its broken links.
 *
 * @param object $state    From state().
 * @param int    $subject  A key of `$state->running`.
 * @param int    $deadline When to leave further results to the next run.
 * @throws RuntimeException When the service can't be used.
 */
function collect_check( object $state, int $subject, int $deadline ): void {
	$running = &$state->running[ $subject ];
	try {
		$check = call( "/v1/checks/{$running['id']}" );
	} catch ( RuntimeException $error ) {
		if ( 404 !== $error->getCode() ) {
			throw $error;
		}
		// It has expired, or was deleted at the service.
		unset( $state->running[ $subject ] );
		return;
	}
	$running['counts'] = $check['counts'];
	if ( 'running' === $check['state'] ) {
		return;
	}

	$is_wanted = SITE === $subject || is_public( get_post( $subject ) );
	while ( $is_wanted && null !== $running['cursor'] ) {
		$page = call( "/v1/checks/{$running['id']}/links?verdict=broken&limit=50&cursor=" . rawurlencode( $running['cursor'] ) );
		foreach ( $page['items'] as $item ) {
			store_link( $item, $running['started_at'] );
		}
		$running['cursor'] = $page['next'];
		if ( null !== $page['next'] && time() > $deadline ) {
			return;
		}
	}
	if ( $is_wanted ) {
		conclude_check( $state, $subject, $check );
	}
	unset( $state->running[ $subject ] );
}

/**
 * Notes how a check ended. One that failed or was cancelled says nothing of the links that it didn't reach.
 *
 * @param object $state   From state().
 * @param int    $subject A key of `$state->running`.
 * @param array  $check   The check as the API gives it.
 */
function conclude_check( object $state, int $subject, array $check ): void {
	$state->failure = 'failed' === $check['state'] ? $check['error'] : null;
	if ( SITE !== $subject ) {
		$state->links_by_day = array( gmdate( 'Y-m-d' ) => links_today( $state ) + $check['counts']['total'] - $check['counts']['skipped'] );
	}
	if ( 'done' === $check['state'] ) {
		forget_unseen_links( $subject, $state->running[ $subject ]['started_at'] );
	}
	if ( SITE === $subject && 'done' === $check['state'] ) {
		$state->last = array( 'ended_at' => time() ) + $check;
	} elseif ( SITE === $subject && 'failed' === $check['state'] ) {
		$state->site_due_at = time() + DAY_IN_SECONDS;
	}
}

/**
 * How many links the checks of posts have asked for today.
 *
 * @param object $state From state().
 */
function links_today( object $state ): int {
	return $state->links_by_day[ gmdate( 'Y-m-d' ) ] ?? 0;
}
