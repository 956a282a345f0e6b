<?php
/**
 * Tells the owner what an action did, and what keeps the plugin from working.
 *
 * @package Doorknock
 */

namespace Doorknock;

/**
 * Ends a form's request with a redirect, and leaves a notice for the page that follows.
 *
 * @param string      $type    `success`, `info`, `warning` or `error`.
 * @param string      $message Plain text.
 * @param string|null $url     Where to go. Back to the form by default.
 */
function finish( string $type, string $message, ?string $url = null ): void {
	update_user_meta( get_current_user_id(), '_doorknock_notice', wp_slash( array( $type, $message ) ) );
	wp_safe_redirect( $url ?? wp_get_referer() );
	exit;
}

/**
 * Stops the request unless the user has a capability.
 *
 * @param string $capability Its name.
 * @param mixed  ...$args    As for current_user_can().
 */
function require_capability( string $capability, ...$args ): void {
	if ( ! current_user_can( $capability, ...$args ) ) {
		wp_die( esc_html__( 'Sorry, you are not allowed to do that.', 'doorknock' ), 403 );
	}
}

/** Shows notices on the plugin's pages. What stops it altogether is also shown on the Dashboard and under Plugins. */
function show_notices(): void {
	$is_own_page = in_array( $GLOBALS['plugin_page'] ?? '', array( 'doorknock', 'doorknock-links' ), true );
	$is_overview = in_array( get_current_screen()->id, array( 'dashboard', 'plugins' ), true ) && current_user_can( 'manage_options' );
	if ( ! $is_own_page && ! $is_overview ) {
		return;
	}

	$left = $is_own_page ? get_user_meta( get_current_user_id(), '_doorknock_notice', true ) : null;
	if ( $left ) {
		delete_user_meta( get_current_user_id(), '_doorknock_notice' );
		show_notice( ...$left );
	}
	$state       = state();
	$to_settings = 'doorknock' !== ( $GLOBALS['plugin_page'] ?? '' ) && current_user_can( 'manage_options' );
	if ( ! connection() && $to_settings ) {
		show_notice( 'info', __( 'Doorknock needs the address of a service and an API key before it can check links.', 'doorknock' ), true );
	} elseif ( $state->error ) {
		/* translators: %s: An error message. */
		show_notice( 'error', sprintf( __( 'Doorknock cannot check links, and will try again within an hour. %s', 'doorknock' ), $state->error ), $to_settings );
	} elseif ( $state->failure && $is_own_page ) {
		/* translators: %s: An error message. */
		show_notice( 'warning', sprintf( __( 'The last check failed. %s', 'doorknock' ), $state->failure ) );
	}
}

/**
 * Prints one notice.
 *
 * @param string $type        As for finish().
 * @param string $message     Plain text.
 * @param bool   $to_settings Whether to add a link to the settings.
 */
function show_notice( string $type, string $message, bool $to_settings = false ): void {
	printf( '<div class="notice notice-%s"><p>%s', esc_attr( $type ), esc_html( $message ) );
	if ( $to_settings ) {
		echo ' ', wp_kses_post( settings_link( __( 'Open the settings', 'doorknock' ) ) );
	}
	echo '</p></div>';
}

/**
 * Opens a form that posts to one of the plugin's handlers.
 *
 * @param string $action The handler's action, which is also its nonce's.
 */
function open_form( string $action ): void {
	printf(
		'<form method="post" action="%s"><input type="hidden" name="action" value="%s"><input type="hidden" name="_wpnonce" value="%s">',
		esc_url( admin_url( 'admin-post.php' ) ),
		esc_attr( $action ),
		esc_attr( wp_create_nonce( $action ) )
	);
	wp_referer_field();
}
