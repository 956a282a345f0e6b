<?php
/**
 * Calls the service's API.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

/** The service's `address` and the `key`, or null until the site is connected. */
function connection(): ?array {
	return get_option( 'doorknock_connection', null );
}

/**
 * Sends one request and returns the reply's JSON.
 *
 * @param string     $request    The method, a space, and the path with its query.
 * @param string     $expected   A field that the service's reply has, or nothing for a reply without a body.
 * @param array|null $body       What to send.
 * @param array|null $connection One to try in place of the saved one.
 * @throws RuntimeException With a sentence for the owner. Its code is the status of the service's refusal, else 0.
 */
function call( string $request, string $expected, ?array $body = null, ?array $connection = null ): array {
	list( 'address' => $address, 'key' => $key ) = $connection ?? connection();
	list( $method, $path )                       = explode( ' ', $request, 2 );

	$response = wp_remote_request(
		$address . $path,
		array(
			'method'             => $method,
			'body'               => null === $body ? null : wp_json_encode( (object) $body ),
			'headers'            => array(
				'Authorization' => "Bearer $key",
				'Content-Type'  => 'application/json',
			),
			// A proof waits for this site's own answer, over https and then http.
			'timeout'            => null === $body ? 15 : 45,
			// A redirect would carry the key elsewhere.
			'redirection'        => 0,
			// In a network, a site's administrator is not trusted with the server's private addresses.
			'reject_unsafe_urls' => is_multisite(),
		)
	);
	if ( is_wp_error( $response ) ) {
		/* translators: 1: The service's address. 2: An error message. */
		throw new RuntimeException( sprintf( __( 'The service at %1$s could not be reached: %2$s', 'doorknock' ), $address, $response->get_error_message() ) );
	}

	$status = (int) wp_remote_retrieve_response_code( $response );
	$reply  = json_decode( wp_remote_retrieve_body( $response ), true );
	if ( $expected ? $status < 300 && isset( $reply[ $expected ] ) : 204 === $status ) {
		return $reply ?? array();
	}
	if ( ! is_string( $reply['type'] ?? null ) || ! str_starts_with( $reply['type'], 'urn:doorknock:' ) ) {
		/* translators: 1: The service's address. 2: An HTTP status. */
		throw new RuntimeException( sprintf( __( '%1$s did not answer as a Doorknock service does (HTTP %2$d). Check the address.', 'doorknock' ), $address, $status ) );
	}
	throw new RuntimeException( 401 === $status ? __( 'The service does not accept the API key. It may be mistyped or revoked.', 'doorknock' ) : $reply['detail'], $status );
}

/**
 * Tests links while somebody waits.
 *
 * @param string[] $urls    Whole addresses.
 * @param int      $seconds The longest to wait.
 * @return array The results that are in by then, as the API gives them.
 */
function check_now( array $urls, int $seconds ): array {
	$request = array( 'urls' => $urls ) + wp_array_slice_assoc( terms(), array( 'depth', 'exclude' ) );
	return call( "POST /v1/checks?wait=$seconds", 'results', $request )['results']['items'];
}
