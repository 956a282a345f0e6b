<?php
/**
 * What the background work remembers between runs.
 *
 * @package Doorknock
 */

namespace Doorknock;

/** The saved state. It starts afresh when the service, the key or the site's address has changed. */
function state(): object {
	$fresh = array(
		'owner'         => wp_hash( wp_json_encode( array( connection(), get_option( 'home' ) ) ) ),
		'error'         => null, // Why the last run stopped.
		'token'         => null,
		'proof_failure' => null,
		'setup_due_at'  => 0,
		'sweep_due_at'  => 0, // When all content is next sent again.
		'monitor'       => null, // As the API last gave it.
		'sync'          => null, // How far a reading of the monitor's lists has come.
		'shown'         => null, // The monitor as it was when the last whole reading began.
		'wants_run'     => false,
		'run_asked_at'  => 0,
		'repair_check'  => null, // The check that looks for archive copies.
	);
	$saved = get_option( 'doorknock_state', $fresh );
	return (object) ( $saved['owner'] === $fresh['owner'] ? array_intersect_key( $saved, $fresh ) + $fresh : $fresh );
}

/**
 * Saves the state where visitors' requests don't load it.
 *
 * @param object $state From state().
 */
function save_state( object $state ): void {
	update_option( 'doorknock_state', (array) $state, false );
}

/**
 * Does some work while no other request does work of that name. The database frees the lock if PHP dies.
 *
 * @param string   $name    The lock's name.
 * @param int      $seconds The longest to wait for it.
 * @param callable $work    The work.
 * @return bool False if the lock was not to be had.
 */
function with_lock( string $name, int $seconds, callable $work ): bool {
	global $wpdb;
	// Names are shared by all of a server's databases.
	$lock = 'doorknock_' . md5( DB_NAME . $wpdb->prefix . $name );
	if ( '0' === $wpdb->get_var( $wpdb->prepare( 'SELECT GET_LOCK( %s, %d )', $lock, $seconds ) ) ) {
		return false;
	}
	try {
		$work();
	} finally {
		$wpdb->query( $wpdb->prepare( 'SELECT RELEASE_LOCK( %s )', $lock ) );
	}
	return true;
}

/** WordPress keeps each post that it has loaded, and thousands would not fit in memory. */
function forget_loaded_posts(): void {
	if ( wp_cache_supports( 'flush_runtime' ) ) {
		wp_cache_flush_runtime();
	}
}
