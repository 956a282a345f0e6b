<?php
/**
 * Tools → Broken Links: the list, and how the check of the site stands.
 *
 * @package Doorknock
 */

namespace Doorknock;

const LINKS_A_PAGE = 50;

/** Adds the page to the menu, for editors too. */
function add_broken_links_page(): void {
	$title = __( 'Broken Links', 'doorknock' );
	$hook  = add_management_page( $title, $title, 'edit_others_posts', 'doorknock-links', __NAMESPACE__ . '\show_links_page' );
	add_action( "admin_print_styles-$hook", fn() => wp_enqueue_style( 'doorknock', plugins_url( 'links-page.css', __FILE__ ), array(), filemtime( __DIR__ . '/links-page.css' ) ) );
}

/** Prints the page. */
function show_links_page(): void {
	printf( '<div class="wrap doorknock"><h1>%s</h1>', esc_html__( 'Broken Links', 'doorknock' ) );
	if ( connection() ) {
		show_progress( state() );
		show_links();
	} else {
		printf( '<p>%s</p>', esc_html__( 'This site is not connected to a Doorknock service yet.', 'doorknock' ) );
	}
	echo '</div>';
}

/**
 * Prints how the checks stand, and the button that moves them on.
 *
 * @param object $state From state().
 */
function show_progress( object $state ): void {
	open_form( 'doorknock_check' );
	printf( '<p>%s</p><p>', esc_html( implode( ' ', describe_progress( $state ) ) ) );
	if ( $state->running || $state->round || changed_posts( 1 ) ) {
		submit_button( __( 'Fetch results', 'doorknock' ), 'secondary', 'fetch', false );
	} else {
		submit_button( __( 'Check the site now', 'doorknock' ), 'secondary', 'site', false );
	}
	echo '</p></form>';
}

/**
 * Sentences on the running checks, or else on the last one.
 *
 * @param object $state From state().
 */
function describe_progress( object $state ): array {
	if ( isset( $state->running[ SITE ] ) ) {
		$counts = $state->running[ SITE ]['counts'];
		/* translators: %s: A number. */
		return array( sprintf( __( 'The site is being checked, at one page a second. Links checked so far: %s.', 'doorknock' ), number_format_i18n( $counts ? $counts['total'] - $counts['pending'] : 0 ) ) );
	}
	if ( $state->round ) {
		/* translators: %s: A number. */
		return array( sprintf( __( 'The site is being checked a post at a time, which takes days if there are hundreds. Posts so far: %s.', 'doorknock' ), number_format_i18n( $state->round['posts'] ) ) );
	}
	if ( $state->running || changed_posts( 1 ) ) {
		return array( __( 'Posts that were just published or edited are being checked.', 'doorknock' ) );
	}
	if ( ! $state->last ) {
		return array( __( 'The site has not been checked yet.', 'doorknock' ) );
	}

	/* translators: %s: A length of time, such as "2 days". */
	$sentences  = array( sprintf( __( 'The site was checked %s ago, and is checked weekly.', 'doorknock' ), human_time_diff( $state->last['ended_at'] ) ) );
	$unverified = isset( $state->last['counts'] ) ? $state->last['counts']['blocked'] + $state->last['counts']['unknown'] : 0;
	if ( $unverified ) {
		/* translators: %s: A number. */
		$sentences[] = sprintf( _n( '%s link could not be verified. It may well work, so it is not listed.', '%s links could not be verified. They may well work, so they are not listed.', $unverified, 'doorknock' ), number_format_i18n( $unverified ) );
	}
	$sentences[] = $state->last['cutShort']['message'] ?? '';
	return $sentences;
}

/** Prints one page of the list. */
function show_links(): void {
	$total = count_links();
	if ( ! $total ) {
		printf( '<p><strong>%s</strong></p>', esc_html__( 'No broken links are known.', 'doorknock' ) );
		return;
	}
	$pages = (int) ceil( $total / LINKS_A_PAGE );
	$page  = min( $pages, max( 1, absint( $_GET['paged'] ?? 1 ) ) );
	?>
	<table class="widefat striped">
		<thead>
			<tr>
				<th scope="col"><?php esc_html_e( 'Link', 'doorknock' ); ?></th>
				<th scope="col"><?php esc_html_e( 'Where', 'doorknock' ); ?></th>
				<th scope="col"><?php esc_html_e( 'Reason', 'doorknock' ); ?></th>
				<th scope="col"><?php esc_html_e( 'Fix', 'doorknock' ); ?></th>
			</tr>
		</thead>
		<tbody><?php array_map( __NAMESPACE__ . '\show_link', list_links( ( $page - 1 ) * LINKS_A_PAGE, LINKS_A_PAGE ) ); ?></tbody>
	</table>
	<p>
		<?php
		/* translators: %s: A number. */
		echo esc_html( sprintf( _n( '%s broken link', '%s broken links', $total, 'doorknock' ), number_format_i18n( $total ) ) );
		$paging = array(
			'base'    => admin_url( 'tools.php?page=doorknock-links&paged=%#%' ),
			'total'   => $pages,
			'current' => $page,
		);
		echo wp_kses_post( (string) paginate_links( $paging ) );
		?>
	</p>
	<?php
}

/**
 * Prints a row.
 *
 * @param array $link From list_links().
 */
function show_link( array $link ): void {
	$post_id  = $link['post_id'];
	$may_edit = SITE !== $post_id && current_user_can( 'edit_post', $post_id );
	?>
	<tr>
		<td>
			<?php show_address( $link['url'] ); ?>
			<p class="description"><?php echo esc_html( $link['label'] ); ?></p>
		</td>
		<td>
			<?php if ( SITE === $post_id ) : ?>
				<?php esc_html_e( 'Outside the content of posts, as in a menu or footer. Seen on:', 'doorknock' ); ?>
				<?php show_address( $link['page'] ); ?>
			<?php else : ?>
				<a class="row-title" href="<?php echo esc_url( $may_edit ? get_edit_post_link( $post_id ) : get_permalink( $post_id ) ); ?>"><?php echo esc_html( wp_strip_all_tags( html_entity_decode( _draft_or_post_title( $post_id ) ) ) ); ?></a>
			<?php endif; ?>
		</td>
		<td>
			<?php echo esc_html( $link['message'] ); ?>
			<p class="description"><?php echo esc_html( $link['evidence'] ?? ( $link['status'] ? "HTTP {$link['status']}" : '' ) ); ?></p>
		</td>
		<td>
			<?php if ( $may_edit ) : ?>
				<?php show_fixes( $link ); ?>
			<?php else : ?>
				<p><?php echo esc_html( $link['advice'] ); ?></p>
				<?php array_map( __NAMESPACE__ . '\show_address', array_column( $link['suggestions'], 'url' ) ); ?>
			<?php endif; ?>
		</td>
	</tr>
	<?php
}

/**
 * Prints a form for each suggestion, and one for an address of the user's own.
 *
 * @param array $link From list_links().
 */
function show_fixes( array $link ): void {
	foreach ( $link['suggestions'] as $suggestion ) {
		open_fix_form( $link );
		printf(
			'<button class="button button-primary" name="new" value="%s">%s</button>',
			esc_attr( escape( $suggestion['url'] ) ),
			'archive' === $suggestion['kind'] ? esc_html__( 'Use the archive copy', 'doorknock' ) : esc_html__( 'Use the new address', 'doorknock' )
		);
		show_address( $suggestion['url'] );
		echo '</form>';
	}
	open_fix_form( $link );
	printf(
		'<input type="text" inputmode="url" name="new" required placeholder="%1$s" aria-label="%1$s"><button class="button">%2$s</button></form>',
		esc_attr__( 'Another address', 'doorknock' ),
		esc_html__( 'Replace', 'doorknock' )
	);
}

/**
 * Opens a form for handle_fix().
 *
 * @param array $link From list_links().
 */
function open_fix_form( array $link ): void {
	open_form( 'doorknock_fix' );
	printf( '<input type="hidden" name="post" value="%d"><input type="hidden" name="old" value="%s">', (int) $link['post_id'], esc_attr( escape( $link['url'] ) ) );
}

/**
 * Prints an address as a link.
 *
 * @param string $url Any text.
 */
function show_address( string $url ): void {
	printf( '<a class="doorknock-address" href="%s" target="_blank" rel="noreferrer">%s</a>', esc_url( $url, array( 'http', 'https' ) ), esc_html( escape( $url ) ) );
}

/** Does the background work now, for whoever would rather not wait for WP-Cron. */
function handle_check(): void {
	require_capability( 'edit_others_posts' );
	check_admin_referer( 'doorknock_check' );
	if ( ! work( isset( $_POST['site'] ) ) ) {
		finish( 'info', __( 'Doorknock is at work in the background. Try again in a minute.', 'doorknock' ) );
	}
	wp_safe_redirect( wp_get_referer() );
	exit;
}
