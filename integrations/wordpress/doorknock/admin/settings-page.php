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
		<p><?php esc_html_e( 'A Doorknock service reads your public pages and checks their links. Drafts, private posts and password-protected posts are never sent to it.', 'doorknock' ); ?></p>
		<?php open_form( 'doorknock_connect' ); ?>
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
							<p><a href="<?php echo esc_url( admin_url( 'tools.php?page=doorknock-links' ) ); ?>"><?php esc_html_e( 'See the broken links', 'doorknock' ); ?></a></p>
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
	if ( is_in_subdirectory() ) {
		/* translators: %s: A host name. */
		return sprintf( __( 'This WordPress is in a subdirectory, so it cannot prove control of all of %s. Its posts are still checked, one at a time, which takes longer.', 'doorknock' ), $host );
	}
	if ( $state->proof_failure ) {
		/* translators: 1: A host name. 2: What the service found. */
		return sprintf( __( '%1$s could not be proven. %2$s Posts are still checked, and the proof is tried again daily.', 'doorknock' ), $host, $state->proof_failure );
	}
	/* translators: %s: A host name. */
	return sprintf( $state->proof_due_at ? __( '%s is proven. The proof renews itself while the plugin is active.', 'doorknock' ) : __( '%s is not proven yet.', 'doorknock' ), $host );
}

/** Saves a connection only if it works, then proves the host and starts the first check. */
function handle_connect(): void {
	require_capability( 'manage_options' );
	check_admin_referer( 'doorknock_connect' );

	$saved   = connection();
	$address = service_address( sanitize_text_field( wp_unslash( $_POST['address'] ?? '' ) ) );
	$key     = preg_replace( '/^bearer /i', '', sanitize_text_field( wp_unslash( $_POST['key'] ?? '' ) ) );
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
		call( '/v1/account', null, array(), $connection );
	} catch ( RuntimeException $error ) {
		/* translators: %s: An error message. */
		finish( 'error', sprintf( __( 'Nothing was saved. %s', 'doorknock' ), $error->getMessage() ) );
	}

	create_links_table();
	update_option( 'doorknock_connection', $connection, false );
	work( true );
	finish( 'success', __( 'Connected.', 'doorknock' ) );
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
