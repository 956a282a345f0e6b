<?php
/**
 * Tells the owner what an action did, and what keeps the plugin from working.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

/**
 * Sends a form to `handle_NAME()`, behind its capability and nonce.
 *
 * @param string $name       The form's name.
 * @param string $capability What a user needs for it.
 */
function add_form_handler( string $name, string $capability ): void {
	$handle = function () use ( $name, $capability ): void {
		if ( ! current_user_can( $capability ) ) {
			wp_die( esc_html__( 'Sorry, you are not allowed to do that.', 'doorknock' ), 403 );
		}
		if ( ! wp_verify_nonce( posted( '_wpnonce' ), "doorknock_$name" ) ) {
			finish( 'warning', __( 'The page has expired, so nothing was changed. Try again.', 'doorknock' ) );
		}
		try {
			( __NAMESPACE__ . "\\handle_$name" )();
		} catch ( RuntimeException $error ) {
			finish( 'error', $error->getMessage() );
		}
	};
	$log_in = function (): void {
		wp_safe_redirect( wp_login_url( add_query_arg( 'doorknock-expired', 1, form_page() ) ) );
		exit;
	};
	add_action( "admin_post_doorknock_$name", $handle );
	add_action( "admin_post_nopriv_doorknock_$name", $log_in );
}

/**
 * A field of the posted form, as it was sent. Addresses are compared, and sanitizing would change them.
 *
 * @param string $name Its name.
 */
function posted( string $name ): string {
	return is_string( $_POST[ $name ] ?? null ) ? wp_unslash( $_POST[ $name ] ) : '';
}

/** The page that the posted form stood on. */
function form_page(): string {
	return remove_query_arg( 'doorknock-expired', wp_get_referer() ? wp_get_referer() : list_url() );
}

/**
 * Goes back to a form's page, and leaves a notice there.
 *
 * @param string   $type    `success`, `info`, `warning` or `error`.
 * @param string   $message Plain text.
 * @param int|null $fix_id  A fix that the notice offers to undo.
 */
function finish( string $type, string $message, ?int $fix_id = null ): void {
	update_user_meta( get_current_user_id(), '_doorknock_notice', wp_slash( array( $type, $message, false, $fix_id ) ) );
	wp_safe_redirect( form_page() );
	exit;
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
	if ( $is_own_page && isset( $_GET['doorknock-expired'] ) ) {
		show_notice( 'warning', __( 'Your login had expired, so nothing was changed. Try again.', 'doorknock' ) );
	}
	$state       = state();
	$to_settings = 'doorknock' !== ( $GLOBALS['plugin_page'] ?? '' ) && current_user_can( 'manage_options' );
	if ( ! connection() && $to_settings ) {
		show_notice( 'info', __( 'Doorknock needs the address of a service and an API key before it can check links.', 'doorknock' ), true );
	} elseif ( $state->error ) {
		/* translators: %s: An error message. */
		show_notice( 'error', sprintf( __( 'Doorknock cannot check links, and will try again in a few minutes. %s', 'doorknock' ), $state->error ), $to_settings );
	}
}

/**
 * Prints one notice.
 *
 * @param string   $type        As for finish().
 * @param string   $message     Plain text.
 * @param bool     $to_settings Whether to add a link to the settings.
 * @param int|null $fix_id      As for finish().
 */
function show_notice( string $type, string $message, bool $to_settings = false, ?int $fix_id = null ): void {
	printf( '<div class="notice notice-%s doorknock-notice"><p>%s', esc_attr( $type ), esc_html( escape( $message ) ) );
	if ( $to_settings ) {
		echo ' ', wp_kses_post( settings_link( __( 'Open the settings', 'doorknock' ) ) );
	}
	echo '</p>';
	if ( $fix_id ) {
		show_undo_button( $fix_id );
	}
	echo '</div>';
}

/**
 * Opens a form that posts to one of the plugin's handlers.
 *
 * @param string $name   As for add_form_handler().
 * @param array  $fields Hidden fields.
 */
function open_form( string $name, array $fields = array() ): void {
	printf( '<form method="post" action="%s">', esc_url( admin_url( 'admin-post.php' ) ) );
	$fields['action']   = "doorknock_$name";
	$fields['_wpnonce'] = wp_create_nonce( "doorknock_$name" );
	foreach ( $fields as $field => $value ) {
		printf( '<input type="hidden" name="%s" value="%s">', esc_attr( $field ), esc_attr( escape( (string) $value ) ) );
	}
	wp_referer_field();
}
