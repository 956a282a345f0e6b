<?php
/**
 * The buttons that change content: replace, unlink and undo.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

const TEST_SECONDS = 10;

/**
 * Makes changes one request at a time, and ends with the notice that they return.
 *
 * @param callable $change Returns the arguments of finish().
 */
function change_content( callable $change ): void {
	// A second click drops the first request's connection.
	ignore_user_abort( true );
	$notice = array( 'warning', __( 'Another fix is under way. Try again in a minute.', 'doorknock' ) );
	with_lock(
		'fix',
		60,
		function () use ( $change, &$notice ): void {
			$notice = $change();
		}
	);
	finish( ...$notice );
}

/** Replaces or unlinks. The same form sent twice makes one fix, and gets the same answer. */
function handle_fix(): void {
	change_content(
		function (): array {
			global $wpdb;
			$request = md5( wp_json_encode( array_map( __NAMESPACE__ . '\posted', array( 'form', 'link', 'document', 'do', 'new' ) ) ) );
			$earlier = $wpdb->get_row( $wpdb->prepare( 'SELECT id, outcome FROM ' . table( 'fixes' ) . ' WHERE request = %s ORDER BY id DESC', $request ) );
			return $earlier && $earlier->outcome && fields_of_fix( $earlier->id ) ? json_decode( $earlier->outcome ) : make_fix( $request );
		}
	);
}

/**
 * Makes the posted fix.
 *
 * @param string $request Tells this form from any other.
 * @return array The arguments of finish().
 */
function make_fix( string $request ): array {
	global $wpdb;
	$row       = posted_link();
	$documents = array_filter( array_column( places_of( $row->url_hash ), 'document' ) );
	$documents = '' === posted( 'document' ) ? $documents : array_intersect( $documents, array( posted( 'document' ) ) );
	if ( ! $documents ) {
		return array( 'warning', __( 'The link is no longer listed there, so nothing was changed.', 'doorknock' ) );
	}
	$suggested = array_column( $row->suggestions, 'url' );
	$is_typed  = 'unlink' !== posted( 'do' ) && ! in_array( posted( 'do' ), $suggested, true );
	$to        = 'unlink' === posted( 'do' ) ? null : new_address( $is_typed ? posted( 'new' ) : posted( 'do' ) );
	$caveat    = $is_typed ? test_address( $to, $row->url ) : '';

	$fix = array(
		'request' => $request,
		'old_url' => $row->url,
		'new_url' => $to,
		'user_id' => get_current_user_id(),
		'made_at' => time(),
	);
	$wpdb->insert( table( 'fixes' ), $fix );
	$fix_id = $wpdb->insert_id;

	list( 'fixed' => $fixed, 'left' => $left, 'rest' => $rest ) = apply_fix( $fix_id, $row->url, $to, $documents );

	$sentences = array();
	if ( $fixed ) {
		$format = null === $to
			/* translators: 1: A number. */
			? _n( 'The link was removed in %1$s place, and its text kept.', 'The link was removed in %1$s places, and its text kept.', $fixed, 'doorknock' )
			/* translators: 1: A number. 2: A web address. */
			: _n( 'In %1$s place, the link now leads to %2$s.', 'In %1$s places, the link now leads to %2$s.', $fixed, 'doorknock' );
		$sentences = array( sprintf( $format, number_format_i18n( $fixed ), $to ), $caveat );
	}
	$sentences[] = describe_left( $left, __NAMESPACE__ . '\subject_of' );
	/* translators: %s: A number. */
	$sentences[] = $rest ? sprintf( __( 'Time ran out. Repeat the fix for the places that remain: %s.', 'doorknock' ), number_format_i18n( $rest ) ) : '';

	$notice = array( $left || $rest || $caveat ? 'warning' : 'success', implode( ' ', array_filter( $sentences ) ), fields_of_fix( $fix_id ) ? $fix_id : null );
	$wpdb->update( table( 'fixes' ), array( 'outcome' => wp_json_encode( $notice ) ), array( 'id' => $fix_id ) );
	return $notice;
}

/** Takes a fix back. */
function handle_undo(): void {
	change_content(
		function (): array {
			global $wpdb;
			$fix = $wpdb->get_row( $wpdb->prepare( 'SELECT * FROM ' . table( 'fixes' ) . ' WHERE id = %d', posted( 'fix' ) ) );
			if ( ! $fix ) {
				return array( 'warning', __( 'This fix is too old to undo.', 'doorknock' ) );
			}
			$left = undo_fix( $fix );
			return $left ? array( 'warning', describe_left( $left, __NAMESPACE__ . '\owner_of' ) ) : array( 'success', __( 'The fix was undone.', 'doorknock' ) );
		}
	);
}

/**
 * Names the first few things that were left as they are.
 *
 * @param array    $left Reasons by id.
 * @param callable $find Gives the post or comment for an id.
 */
function describe_left( array $left, callable $find ): string {
	/* translators: 1: A post's title. 2: A sentence. */
	return describe_some( $left, $find, __( '“%1$s” was left as it is. %2$s', 'doorknock' ) );
}

/**
 * Reads a replacement as people type it.
 *
 * @param string $typed What was entered or suggested.
 * @throws RuntimeException Unless it is a web address or a path on this site.
 */
function new_address( string $typed ): string {
	$url = trim( $typed );
	if ( preg_match( '~^[^\s/:@?#]+\.([^\s/:@.?#]+)(:\d+)?(/|[?#]|$)~', $url, $parts ) ) {
		$endings = array( 'php', 'asp', 'aspx', 'jsp', 'svg', 'json', 'xml', 'epub', ...explode( '|', implode( '|', array_keys( wp_get_mime_types() ) ) ) );
		if ( '/' !== $parts[3] && ! str_starts_with( strtolower( $url ), 'www.' ) && in_array( strtolower( $parts[1] ), $endings, true ) ) {
			/* translators: %s: What the user typed. */
			throw new RuntimeException( sprintf( __( '%1$s looks like a file name. Enter its whole address, or its path on this site, such as /files/%1$s.', 'doorknock' ), $url ) );
		}
		$url = "https://$url";
	}
	// sanitize_url() deletes the characters that it dislikes, which would make this another address.
	$url = preg_replace_callback( '~["<>\\\\^`{}]~', fn( array $found ): string => rawurlencode( $found[0] ), $url );
	$url = preg_match( '~^(https?://[^\s/?#]+([/?#]|$)|/)~i', $url ) ? sanitize_url( $url, array( 'http', 'https' ) ) : '';
	if ( '' === $url ) {
		throw new RuntimeException( __( 'Enter a web address, such as https://example.org/page or /page.', 'doorknock' ) );
	}
	return $url;
}

/**
 * Has the service try a replacement.
 *
 * @param string $to  The replacement.
 * @param string $old The link that it replaces.
 * @return string A caveat, unless it is known to work.
 * @throws RuntimeException If it is no better than the old link.
 */
function test_address( string $to, string $old ): string {
	$url = comparable( $to, home_url( '/' ) );
	if ( comparable( $old, $old ) === $url ) {
		throw new RuntimeException( __( 'That is the address that the link has now, so nothing was changed.', 'doorknock' ) );
	}
	try {
		$result = check_now( array( $url ), TEST_SECONDS )[0] ?? null;
	} catch ( RuntimeException $unavailable ) {
		$result = null;
	}
	if ( 'broken' === ( $result['verdict'] ?? null ) ) {
		/* translators: 1: A web address. 2: A sentence. */
		throw new RuntimeException( sprintf( __( '%1$s is broken too, so nothing was changed. %2$s', 'doorknock' ), $url, $result['message'] ) );
	}
	return 'ok' === ( $result['verdict'] ?? null ) ? '' : __( 'The new address could not be verified, so try it yourself.', 'doorknock' );
}
