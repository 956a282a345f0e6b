<?php
/**
 * The site's monitor at the service, which keeps the record of every link and where it stands.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

/** Marks a monitor as the plugin's own, as opposed to one that the owner made for the same site. */
const MONITOR_METADATA = array( 'madeBy' => 'wordpress' );

/** How links are to be checked. A crawl has room for every post, its archives and its attachments. */
function terms(): array {
	$host  = home_host();
	$posts = array_sum( array_map( fn( string $type ): int => wp_count_posts( $type )->publish, checked_types() ) );
	// WordPress adds these to every page, and each would cost this site a request.
	$parts = array( '/wp-admin/', '/wp-includes/', '/wp-login.php', '/xmlrpc.php', '/wp-json/', '?rest_route=', '/feed/', '?feed=', 'replytocom=' );
	$terms = array(
		'site'     => trailingslashit( get_option( 'home' ) ),
		'depth'    => 'content',
		'exclude'  => array_map( fn( string $part ): string => "://$host*$part", $parts ),
		'suggest'  => array( 'archive' ),
		'maxPages' => min( 100000, 1000 + 5 * $posts ),
	);

	/**
	 * Filters how links are checked, to add to `exclude` or to set `depth`, say.
	 *
	 * @param array $terms Fields of `POST /v1/checks`.
	 */
	return apply_filters( 'doorknock_check_request', $terms );
}

/**
 * Proves the host if it can, and sees to a monitor: of the whole site with a proof, else of its home page.
 *
 * @param object $state From state().
 * @throws RuntimeException When the service can't be used.
 */
function set_up( object $state ): void {
	if ( ! is_in_subdirectory() ) {
		keep_proof( $state );
	}
	$before = $state->monitor;
	if ( 'site' !== ( $before['kind'] ?? null ) ) {
		try {
			$state->monitor = open_monitor( 'site' );
		} catch ( RuntimeException $error ) {
			if ( 403 !== $error->getCode() ) {
				throw $error;
			}
			$state->monitor ??= open_monitor( 'page' );
		}
	}
	if ( ( $before['id'] ?? null ) !== $state->monitor['id'] ) {
		inherit_list( $state );
		if ( MONITOR_METADATA === ( $before['metadata'] ?? null ) ) {
			call( "DELETE /v1/monitors/{$before['id']}", '' );
		}
	} elseif ( MONITOR_METADATA === $before['metadata'] ) {
		$state->monitor = call_monitor( $state, 'PATCH', 'summary', monitor_terms( $before['kind'] ) );
	}
	$state->setup_due_at = time() + DAY_IN_SECONDS;
}

/**
 * The monitor's share of terms(). Without `suggest`, its verdicts don't wait for the archive.
 *
 * @param string $kind `site` or `page`.
 */
function monitor_terms( string $kind ): array {
	return wp_array_slice_assoc( terms(), 'site' === $kind ? array( 'depth', 'exclude', 'maxPages' ) : array( 'depth', 'exclude' ) );
}

/**
 * Creates the monitor, or takes up the one that the account has of this site.
 *
 * @param string $kind `site` or `page`.
 * @throws RuntimeException When the service refuses.
 */
function open_monitor( string $kind ): array {
	$request = array(
		$kind      => trailingslashit( get_option( 'home' ) ),
		'metadata' => MONITOR_METADATA,
	);
	try {
		return call( 'POST /v1/monitors', 'summary', $request + monitor_terms( $kind ) );
	} catch ( RuntimeException $error ) {
		if ( 409 !== $error->getCode() || ! preg_match( '~\bmon_[\w-]+~', $error->getMessage(), $twin ) ) {
			throw $error;
		}
		return call( "GET /v1/monitors/$twin[0]", 'summary' );
	}
}

/**
 * As call(), for a route of the monitor's.
 *
 * @param object     $state    From state().
 * @param string     $request  The method and, after a space, what follows the monitor's path.
 * @param string     $expected As for call().
 * @param array|null $body     As for call().
 * @throws RuntimeException As call(), or when there is no monitor yet.
 */
function call_monitor( object $state, string $request, string $expected, ?array $body = null ): array {
	if ( ! $state->monitor ) {
		throw new RuntimeException( __( 'Doorknock is still setting up this site. Try again in a minute.', 'doorknock' ) );
	}
	list( $method, $rest ) = explode( ' ', "$request " );
	return call( "$method /v1/monitors/{$state->monitor['id']}$rest", $expected, $body );
}

/**
 * Reads the monitor. If it was deleted at the service, another is made.
 *
 * @param object $state From state().
 * @throws RuntimeException When the service can't be used.
 */
function refresh_monitor( object $state ): void {
	try {
		$state->monitor = $state->monitor ? call_monitor( $state, 'GET', 'summary' ) : null;
	} catch ( RuntimeException $error ) {
		if ( 404 !== $error->getCode() ) {
			throw $error;
		}
		$state->monitor = null;
	}
	if ( ! $state->monitor || $state->setup_due_at <= time() ) {
		set_up( $state );
	}
}

/**
 * Has the service read the site's pages again, if it will.
 *
 * @param object $state From state().
 * @throws RuntimeException When the service can't be used.
 */
function ask_for_run( object $state ): void {
	try {
		call_monitor( $state, 'POST /run', 'summary', array() );
	} catch ( RuntimeException $error ) {
		// Without a proof, or while paused, the monitor keeps to its own schedule.
		if ( ! in_array( $error->getCode(), array( 403, 409, 429 ), true ) ) {
			throw $error;
		}
	}
	$state->wants_run    = false;
	$state->run_asked_at = time();
}

/**
 * Whether the service has yet to give verdicts.
 *
 * @param array $monitor As the API gives it.
 */
function is_checking( array $monitor ): bool {
	return $monitor['running'] || $monitor['summary']['lists']['untested'] > 0 || 'checking' === $monitor['summary']['state'];
}
