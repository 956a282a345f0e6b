<?php
/**
 * Tools → Broken Links: its tabs, its search and its pages.
 *
 * @package Doorknock
 */

namespace Doorknock;

const ROWS_A_PAGE = 50;

/** Adds the page to the menu, for editors too. */
function add_broken_links_page(): void {
	$title = __( 'Broken Links', 'doorknock' );
	$hook  = add_management_page( $title, $title, 'edit_others_posts', 'doorknock-links', __NAMESPACE__ . '\show_links_page' );
	add_action(
		"admin_print_styles-$hook",
		function (): void {
			wp_enqueue_style( 'doorknock', plugins_url( 'links-page.css', __FILE__ ), array(), filemtime( __DIR__ . '/links-page.css' ) );
			wp_enqueue_script( 'doorknock', plugins_url( 'links-page.js', __FILE__ ), array( 'wp-api-fetch' ), filemtime( __DIR__ . '/links-page.js' ), true );
		}
	);
}

/**
 * The page's address.
 *
 * @param array $query Its `tab`, and a search as `s`.
 */
function list_url( array $query = array() ): string {
	return add_query_arg( array_map( 'rawurlencode', array_filter( $query, 'strlen' ) ), admin_url( 'tools.php?page=doorknock-links' ) );
}

/** The tabs' labels by name. */
function tabs(): array {
	return array(
		'broken'    => __( 'Broken', 'doorknock' ),
		'doubt'     => __( 'No answer', 'doorknock' ),
		'moved'     => __( 'Moved', 'doorknock' ),
		'dismissed' => __( 'Dismissed', 'doorknock' ),
		'fixes'     => __( 'Your fixes', 'doorknock' ),
	);
}

/** Prints the page. */
function show_links_page(): void {
	printf( '<div class="wrap doorknock"><h1>%s</h1><hr class="wp-header-end">', esc_html__( 'Broken Links', 'doorknock' ) );
	if ( ! connection() ) {
		printf( '<p>%s</p></div>', esc_html__( 'This site is not connected to a Doorknock service yet.', 'doorknock' ) );
		return;
	}
	$state  = state();
	$tab    = isset( tabs()[ sanitize_key( $_GET['tab'] ?? '' ) ] ) ? sanitize_key( $_GET['tab'] ) : 'broken';
	$search = is_string( $_GET['s'] ?? null ) ? trim( wp_check_invalid_utf8( wp_unslash( $_GET['s'] ) ) ) : '';
	$counts = count_links( $search ) + array( 'fixes' => count_fixes( $search ) );
	$total  = $counts[ $tab ] ?? 0;
	$pages  = (int) ceil( $total / ROWS_A_PAGE );
	$page   = max( 1, min( $pages, absint( $_GET['paged'] ?? 1 ) ) );
	$offset = ( $page - 1 ) * ROWS_A_PAGE;

	show_status( $state );
	show_filters( $tab, $search, $counts );
	if ( ! $total ) {
		printf( '<p class="doorknock-empty">%s</p>', esc_html( describe_empty( $state, $tab, $search ) ) );
	} elseif ( 'fixes' === $tab ) {
		$headings = array( __( 'Link', 'doorknock' ), __( 'Where', 'doorknock' ), __( 'When', 'doorknock' ), __( 'Change', 'doorknock' ) );
		show_table( $headings, list_fixes( $search, $offset, ROWS_A_PAGE ), __NAMESPACE__ . '\show_fix' );
	} else {
		$headings = array( __( 'Link', 'doorknock' ), __( 'Where', 'doorknock' ), __( 'Reason', 'doorknock' ), __( 'Fix', 'doorknock' ) );
		show_table( $headings, list_links( $tab, $search, $offset, ROWS_A_PAGE ), __NAMESPACE__ . '\show_link' );
	}
	$paging = array(
		'base'    => list_url( array( 's' => $search ) + compact( 'tab' ) ) . '&paged=%#%',
		'total'   => $pages,
		'current' => $page,
	);
	printf( '<p>%s</p></div>', wp_kses_post( (string) paginate_links( $paging ) ) );
}

/**
 * Prints the tabs and the search box.
 *
 * @param string $current The open tab.
 * @param string $search  What was searched for.
 * @param array  $counts  Rows by tab.
 */
function show_filters( string $current, string $search, array $counts ): void {
	$links = array();
	foreach ( tabs() as $tab => $label ) {
		$links[] = sprintf(
			'<li><a href="%s"%s>%s <span class="count">(%s)</span></a>',
			esc_url( list_url( array( 's' => $search ) + compact( 'tab' ) ) ),
			$tab === $current ? ' class="current" aria-current="page"' : '',
			esc_html( $label ),
			esc_html( number_format_i18n( $counts[ $tab ] ?? 0 ) )
		);
	}
	?>
	<div class="doorknock-filters">
		<ul class="subsubsub"><?php echo implode( ' |</li> ', $links ); // Escaped above. ?></li></ul>
		<form role="search">
			<input type="hidden" name="page" value="doorknock-links">
			<input type="hidden" name="tab" value="<?php echo esc_attr( $current ); ?>">
			<input type="search" name="s" value="<?php echo esc_attr( escape( $search ) ); ?>" aria-label="<?php esc_attr_e( 'Search links', 'doorknock' ); ?>" placeholder="<?php esc_attr_e( 'Address, text or title', 'doorknock' ); ?>">
			<button class="button"><?php esc_html_e( 'Search', 'doorknock' ); ?></button>
		</form>
	</div>
	<?php
}

/**
 * Why a tab is empty. It gives the all-clear only when everything was checked.
 *
 * @param object $state  From state().
 * @param string $tab    The open tab.
 * @param string $search What was searched for.
 */
function describe_empty( object $state, string $tab, string $search ): string {
	if ( '' !== $search ) {
		return __( 'Nothing here matches your search.', 'doorknock' );
	}
	if ( 'broken' !== $tab ) {
		return __( 'There is nothing here.', 'doorknock' );
	}
	if ( $state->error || describe_gaps( $state ) ) {
		return __( 'Not everything could be checked. No broken link was found in the rest.', 'doorknock' );
	}
	return is_unfinished( $state ) ? __( 'The check is still under way, and has found nothing so far.', 'doorknock' ) : __( 'No broken links were found.', 'doorknock' );
}

/**
 * Prints a table.
 *
 * @param string[] $headings Plain text.
 * @param object[] $rows     What it lists.
 * @param callable $show_row Prints one of them.
 */
function show_table( array $headings, array $rows, callable $show_row ): void {
	echo '<table class="widefat striped"><thead><tr>';
	foreach ( $headings as $heading ) {
		printf( '<th scope="col">%s</th>', esc_html( $heading ) );
	}
	echo '</tr></thead><tbody>';
	foreach ( $rows as $row ) {
		$show_row( $row );
		forget_loaded_posts();
	}
	echo '</tbody></table>';
}
