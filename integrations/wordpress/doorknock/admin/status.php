<?php
/**
 * Says how far the list can be trusted just now.
 *
 * @package Doorknock
 */

namespace Doorknock;

/**
 * Prints how the checks stand, and the button that starts one.
 *
 * @param object $state From state().
 */
function show_status( object $state ): void {
	foreach ( describe_gaps( $state ) as $gap ) {
		show_notice( 'warning inline', $gap );
	}
	$progress = progress( $state );
	printf( '<div class="doorknock-status" data-version="%s"%s>', esc_attr( $progress['version'] ), $progress['busy'] ? ' data-busy' : '' );
	printf( '<p>%s', esc_html( implode( ' ', describe_progress( $state ) ) ) );
	printf( ' <a class="doorknock-news" href="" hidden>%s</a></p>', esc_html__( 'Show the new results', 'doorknock' ) );
	open_form( 'check' );
	printf( '<button class="button">%s</button></form></div>', esc_html__( 'Check the site now', 'doorknock' ) );
}

/**
 * Whether verdicts are still to come.
 *
 * @param object $state From state().
 */
function is_unfinished( object $state ): bool {
	return ! $state->shown || count_waiting() || is_checking( $state->shown );
}

/**
 * Sentences on the running checks, or else on the last one.
 *
 * @param object $state From state().
 */
function describe_progress( object $state ): array {
	if ( ! $state->shown ) {
		return array( __( 'The first check has begun. Links are listed as their results come in.', 'doorknock' ) );
	}
	$lists     = $state->shown['summary']['lists'];
	$total     = array_sum( $lists );
	$sentences = array(
		is_unfinished( $state )
			/* translators: 1: A number. 2: A number. */
			? sprintf( __( 'Checking. Links found so far: %2$s, with a result: %1$s.', 'doorknock' ), number_format_i18n( $total - $lists['untested'] ), number_format_i18n( $total ) )
			/* translators: %s: A number. */
			: sprintf( _n( '%s link is watched.', '%s links are watched.', $total, 'doorknock' ), number_format_i18n( $total ) ),
	);
	$counts    = array(
		/* translators: %s: A number. */
		array( count_waiting(), _n_noop( '%s post or comment waits for its turn.', '%s posts and comments wait for their turn.', 'doorknock' ) ),
		/* translators: %s: A number. */
		array( $lists['unverified'], _n_noop( '%s link could not be verified. It may well work, so it is not listed.', '%s links could not be verified. They may well work, so they are not listed.', 'doorknock' ) ),
		/* translators: %s: A number. */
		array( count_links()[ AWAITS_CRAWL ] ?? 0, _n_noop( '%s link has left your content, and is listed again if the next crawl finds it elsewhere.', '%s links have left your content, and are listed again if the next crawl finds them elsewhere.', 'doorknock' ) ),
	);
	foreach ( $counts as list( $count, $wording ) ) {
		if ( $count ) {
			$sentences[] = sprintf( translate_nooped_plural( $wording, $count, 'doorknock' ), number_format_i18n( $count ) );
		}
	}
	return $sentences;
}

/**
 * What could not be checked. Each stands until that very thing has succeeded.
 *
 * @param object $state From state().
 */
function describe_gaps( object $state ): array {
	$monitor = $state->shown ?? array();
	$unread  = $monitor['unreadPages'] ?? 0;
	$gaps    = array(
		/* translators: 1: A post's title. 2: A sentence. */
		describe_some( failed_documents(), __NAMESPACE__ . '\subject_of', __( '“%1$s” could not be checked, and is tried again every hour. %2$s', 'doorknock' ) ),
		/* translators: %s: A sentence. */
		empty( $monitor['sourceError'] ) ? '' : sprintf( __( 'The service could not read the site’s pages, so the theme’s links may be out of date. %s', 'doorknock' ), $monitor['sourceError'] ),
		/* translators: %s: A sentence. */
		empty( $monitor['cutShort'] ) ? '' : sprintf( __( 'The last crawl was cut short, and what was known has been kept. %s', 'doorknock' ), $monitor['cutShort']['message'] ),
		/* translators: %s: A number. */
		$unread ? sprintf( _n( '%s page could not be read again, and keeps its links.', '%s pages could not be read again, and keep their links.', $unread, 'doorknock' ), number_format_i18n( $unread ) ) : '',
		$monitor['pausedBecause'] ?? '',
	);
	return array_filter( $gaps );
}

/**
 * A sentence for each of the first few things, and the number of the others.
 *
 * @param array    $reasons Reasons by id.
 * @param callable $find    Gives the post or comment for an id.
 * @param string   $format  Takes a title and a reason.
 */
function describe_some( array $reasons, callable $find, string $format ): string {
	$sentences = array();
	foreach ( array_slice( $reasons, 0, 3 ) as $id => $reason ) {
		$found       = $find( $id );
		$sentences[] = sprintf( $format, $found ? title_of( $found ) : $id, $reason );
	}
	if ( count( $reasons ) > 3 ) {
		/* translators: %s: A number. */
		$sentences[] = sprintf( __( 'The same goes for %s more.', 'doorknock' ), number_format_i18n( count( $reasons ) - 3 ) );
	}
	return implode( ' ', $sentences );
}
