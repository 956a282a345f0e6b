<?php
/**
 * Settings → Doorknock: connects the site to a service.
 *
 * @package Doorknock
 */

namespace Doorknock;

use RuntimeException;

/** Adds the page to the menu. */
function add_settings_page(): void {
	add_options_page( 'Doorknock', 'Doorknock', 'manage_options', 'doorknock', __NAMESPACE__ . '\show_settings_page' );
}

/**
 * Adds a link to the page to the plugin's row under Plugins.
 *
 * @param array $links The row's links.
 */
function add_settings_link( array $links ): array {
	return array( 'settings' => settings_link( __( 'Settings', 'doorknock' ) ) ) + $links;
}

/**
 * A link to the page, as HTML.
 *
 * @param string $label Plain text.
 */
function settings_link( string $label ): string {
	return sprintf( '<a href="%s">%s</a>', esc_url( admin_url( 'options-general.php?page=doorknock' ) ), esc_html( $label ) );
}

/** Prints the page. The key is never part of it. */
function show_settings_page(): void {
	$connection = connection();
	$tried      = get_user_meta( get_current_user_id(), '_doorknock_address', true );
	delete_user_meta( get_current_user_id(), '_doorknock_address' );
	?>
	<div class="wrap">
		<h1>Doorknock</h1>
		<p><?php esc_html_e( 'A Doorknock service checks the links in your public posts, comments and menus. Of a draft it gets only the links, when you are about to publish. Private and password-protected posts are never sent.', 'doorknock' ); ?></p>
		<?php open_form( 'connect' ); ?>
			<table class="form-table" role="presentation">
				<tr>
					<th scope="row"><label for="doorknock-address"><?php esc_html_e( 'Service address', 'doorknock' ); ?></label></th>
					<td><input id="doorknock-address" name="address" type="text" inputmode="url" class="regular-text code" required placeholder="https://doorknock.example.org" value="<?php echo esc_attr( $tried ? $tried : $connection['address'] ?? '' ); ?>"></td>
				</tr>
				<tr>
					<th scope="row"><label for="doorknock-key"><?php esc_html_e( 'API key', 'doorknock' ); ?></label></th>
					<td>
						<input id="doorknock-key" name="key" type="password" class="regular-text code" autocomplete="new-password" aria-describedby="doorknock-key-hint">
						<p id="doorknock-key-hint" class="description"><?php $connection ? esc_html_e( 'A key is saved. Leave this empty to keep it.', 'doorknock' ) : esc_html_e( 'It starts with dk_. The operator of the service gives you one.', 'doorknock' ); ?></p>
					</td>
				</tr>
				<?php if ( $connection ) : ?>
					<tr>
						<th scope="row"><?php esc_html_e( 'Proof of control', 'doorknock' ); ?></th>
						<td>
							<p><?php echo esc_html( describe_proof( state() ) ); ?></p>
							<p><a href="<?php echo esc_url( list_url() ); ?>"><?php esc_html_e( 'See the broken links', 'doorknock' ); ?></a></p>
						</td>
					</tr>
				<?php endif; ?>
			</table>
			<?php submit_button( __( 'Connect', 'doorknock' ) ); ?>
		</form>
	</div>
	<?php
}

/**
 * Says whether the host is proven, and what follows from that.
 *
 * @param object $state From state().
 */
function describe_proof( object $state ): string {
	$host = home_host();
	if ( is_in_subdirectory() && 'site' !== ( $state->monitor['kind'] ?? null ) ) {
		/* translators: %s: A host name. */
		return sprintf( __( 'This WordPress is in a subdirectory, so it cannot prove control of all of %s. Its posts, comments, menus and home page are still checked.', 'doorknock' ), $host );
	}
	if ( $state->proof_failure ) {
		/* translators: 1: A host name. 2: What the service found. */
		return sprintf( __( '%1$s could not be proven. %2$s Posts are still checked, and the proof is tried again daily.', 'doorknock' ), $host, $state->proof_failure );
	}
	/* translators: %s: A host name. */
	return sprintf( $state->setup_due_at ? __( '%s is proven. The proof renews itself while the plugin is active.', 'doorknock' ) : __( '%s is not proven yet.', 'doorknock' ), $host );
}

/** Saves a connection only if it works. */
function handle_connect(): void {
	$saved   = connection();
	$address = service_address( sanitize_text_field( posted( 'address' ) ) );
	$key     = preg_replace( '/^bearer /i', '', sanitize_text_field( posted( 'key' ) ) );
	if ( ! $address ) {
		finish( 'error', __( 'Enter the address of the service, such as https://doorknock.example.org.', 'doorknock' ) );
	}
	// So that a mistyped key does not cost the address too.
	update_user_meta( get_current_user_id(), '_doorknock_address', $address );
	// Sending the saved key to a new address would give it away.
	if ( '' === $key && ( $saved['address'] ?? null ) !== $address ) {
		finish( 'error', __( 'Enter the API key for this service.', 'doorknock' ) );
	}
	$connection = array(
		'address' => $address,
		'key'     => '' === $key ? $saved['key'] : $key,
	);
	try {
		call( 'GET /v1/account', 'dailyLinks', null, $connection );
		change_state( fn( object $state ) => switch_connection( $state, $connection ) );
	} catch ( RuntimeException $error ) {
		/* translators: %s: An error message. */
		finish( 'error', sprintf( __( 'Nothing was saved. %s', 'doorknock' ), $error->getMessage() ) );
	}
	work_soon( 0 );
	finish( 'success', __( 'Connected.', 'doorknock' ) );
}

/**
 * Proves the host and opens the monitor. If the key can't do that, the former connection comes back.
 *
 * @param object $state      From state().
 * @param array  $connection The one to try.
 * @throws RuntimeException When the service refuses.
 */
function switch_connection( object $state, array $connection ): void {
	$before = connection();
	update_option( 'doorknock_connection', $connection, false );
	$fresh = state();
	try {
		$fresh->setup_due_at = 0;
		refresh_monitor( $fresh );
	} catch ( RuntimeException $error ) {
		$before ? update_option( 'doorknock_connection', $before, false ) : delete_option( 'doorknock_connection' );
		save_state( $state );
		throw $error;
	}
	$fresh->error = null;
	save_state( $fresh );
}

/**
 * Reads the service's address as people type or paste it. Empty if it is none.
 *
 * @param string $typed What was entered.
 */
function service_address( string $typed ): string {
	if ( ! str_contains( $typed, '://' ) ) {
		$typed = ( preg_match( '~^(localhost|[\d.]+|\[.*\])([:/]|$)~i', $typed ) ? 'http://' : 'https://' ) . $typed;
	}
	// A service is always at the root of its host.
	return preg_match( '~^https?://[^/?#@\s]+(?=[/?#]|$)~', strtolower( $typed ), $origin ) ? $origin[0] : '';
}
