<?php
/**
 * What the background work remembers between runs. Only work() changes it, under a lock.
 *
 * @package Doorknock
 */

namespace Doorknock;

/** The saved state. It starts afresh when the service, the key or the site's address has changed. */
function state(): object {
	$fresh = array(
		'owner'         => wp_hash( wp_json_encode( array( connection(), get_option( 'home' ) ) ) ),
		'error'         => null, // Why the last run stopped.
		'failure'       => null, // Why the last check failed.
		'token'         => null,
		'proof_due_at'  => 0,
		'proof_failure' => null,
		'site_due_at'   => time(),
		'running'       => array(), // Checks by post ID, or by SITE for the crawl.
		'round'         => null, // How far a check of the site post by post has come.
		'links_by_day'  => array(), // Links in today's checks of posts.
		'last'          => null, // How the last check of the whole site ended.
	);
	$saved = get_option( 'doorknock_state', $fresh );
	return (object) ( $saved['owner'] === $fresh['owner'] ? $saved : $fresh );
}

/**
 * Saves the state where visitors' requests don't load it.
 *
 * @param object $state From state().
 */
function save_state( object $state ): void {
	update_option( 'doorknock_state', (array) $state, false );
}
