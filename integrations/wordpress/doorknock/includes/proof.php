<?php
/**
 * Proves to the service that this WordPress controls its host, which a crawl needs.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;
use WP_Error;
use WP_REST_Response;

/** The host that visitors use, which need not be the one that holds wp-admin. */
function home_host(): string {
	return wp_parse_url( get_option( 'home' ), PHP_URL_HOST );
}

/**
 * Whether an address is on that host.
 *
 * @param string $url Any text.
 */
function is_on_home_host( string $url ): bool {
	return 0 === strcasecmp( (string) wp_parse_url( $url, PHP_URL_HOST ), home_host() );
}

/** The service asks for the token at the host's root, where such a site does not answer. */
function is_in_subdirectory(): bool {
	return '' !== trim( (string) wp_parse_url( get_option( 'home' ), PHP_URL_PATH ), '/' );
}

/** Serves the token to anyone. It proves control only for the account that it was issued to. */
function serve_proof(): void {
	register_rest_route(
		'doorknock/v1',
		'/proof',
		array(
			'permission_callback' => '__return_true',
			'callback'            => function () {
				$token = state()->token;
				return $token
					? new WP_REST_Response( compact( 'token' ), 200, array( 'Cache-Control' => 'no-store' ) )
					: new WP_Error( 'doorknock_no_token', __( 'This site has not claimed its host.', 'doorknock' ), array( 'status' => 404 ) );
			},
		)
	);
}

/**
 * Claims the host, and proves it unless the service holds a sound proof, which it renews by itself.
 *
 * @param object $state From state().
 * @throws RuntimeException When the service can't be used at all.
 */
function keep_proof( object $state ): void {
	try {
		$site         = call( 'POST /v1/sites', 'token', array( 'host' => home_host() ) );
		$state->token = $site['token'];
		if ( 'proven' !== $site['state'] ) {
			// The service fetches the token while this request waits.
			save_state( $state );
			call( "POST /v1/sites/{$site['id']}/verify", 'state', array( 'method' => 'wordpress' ) );
		}
		$state->proof_failure = null;
	} catch ( RuntimeException $error ) {
		if ( ! in_array( $error->getCode(), array( 400, 403, 409, 422, 429 ), true ) ) {
			throw $error;
		}
		$state->proof_failure = $error->getMessage();
	}
}
