<?php
/**
 * One link in the list: where it stands, what is wrong, and its fixes.
 *
 * @package Doorknock
 */

namespace Doorknock;

use WP_Comment;

const PLACES_IN_VIEW = 3;
/** A fix in all places reaches the further ones too. */
const PLACES_LISTED = 200;

/**
 * Prints a row.
 *
 * @param object $row From find_link().
 */
function show_link( object $row ): void {
	$link     = $row->link;
	$places   = places_of( $row->url_hash );
	$listed   = array_slice( array_filter( array_column( $places, 'document' ) ), 0, PLACES_LISTED );
	$is_moved = 'ok' === $link['verdict'] && $row->suggestions;
	_prime_post_caches( array_map( 'intval', preg_filter( '~^post-~', '', $listed ) ), false, false );
	$subjects = array_filter( array_map( __NAMESPACE__ . '\subject_of', array_combine( $listed, $listed ) ) );
	?>
	<tr>
		<td>
			<?php show_address( $row->url ); ?>
			<p class="description"><?php echo esc_html( escape( $places[0]->label ?? '' ) ); ?></p>
			<div class="doorknock-actions"><?php show_link_actions( $row ); ?></div>
		</td>
		<td>
			<?php if ( $listed ) : ?>
				<?php show_places( $subjects, count( $places ), $row->url ); ?>
			<?php else : ?>
				<?php esc_html_e( 'In the theme, a widget or the like. Seen on:', 'doorknock' ); ?>
				<?php show_address( $places[0]->page ?? '' ); ?>
			<?php endif; ?>
		</td>
		<td>
			<?php echo esc_html( $is_moved ? __( 'The link works, but its page has moved for good.', 'doorknock' ) : (string) $link['message'] ); ?>
			<p class="description"><?php echo esc_html( $is_moved ? '' : describe_test( $link ) ); ?></p>
		</td>
		<td>
			<?php if ( can_fix( $subjects, $row->url, '#' ) ) : ?>
				<?php show_fixes( $row, $subjects, count( $places ) ); ?>
			<?php else : ?>
				<p><?php echo esc_html( (string) $link['advice'] ); ?></p>
				<?php array_map( __NAMESPACE__ . '\show_address', array_column( $row->suggestions, 'url' ) ); ?>
			<?php endif; ?>
		</td>
	</tr>
	<?php
}

/**
 * What the last test showed, and when.
 *
 * @param array $link As the API gives it.
 */
function describe_test( array $link ): string {
	$facts = array(
		$link['evidence'] ?? ( $link['status'] ? "HTTP {$link['status']}" : '' ),
		/* translators: %s: A length of time, such as "2 days". */
		$link['checkedAt'] ? sprintf( __( 'tested %s ago', 'doorknock' ), human_time_diff( strtotime( $link['checkedAt'] ) ) ) : '',
		empty( $link['rechecking'] ) ? '' : __( 'being tested again', 'doorknock' ),
	);
	return implode( ' · ', array_filter( $facts ) );
}

/**
 * Prints the buttons that change no content.
 *
 * @param object $row From find_link().
 */
function show_link_actions( object $row ): void {
	$is_dismissed = 'dismissed' === $row->tab;
	open_form( 'recheck', array( 'link' => $row->url_hash ) );
	printf( '<button class="button-link">%s</button></form>', esc_html__( 'Check again', 'doorknock' ) );
	open_form( 'dismiss', array( 'link' => $row->url_hash ) + array( 'dismissed' => (int) ! $is_dismissed ) );
	printf( '<button class="button-link">%s</button></form>', $is_dismissed ? esc_html__( 'Bring back', 'doorknock' ) : esc_html__( 'Dismiss', 'doorknock' ) );
}

/**
 * Prints a few posts and comments, and the rest behind a click.
 *
 * @param object[]    $subjects Posts and comments.
 * @param int         $total    How many there are in all.
 * @param string|null $url      A link, to say how the first few come to show it.
 */
function show_places( array $subjects, int $total, ?string $url = null ): void {
	foreach ( array_slice( $subjects, 0, PLACES_IN_VIEW ) as $subject ) {
		show_place( $subject, 'row-title' );
		if ( null !== $url ) {
			show_origin( $subject, $url );
		}
	}
	if ( $total > PLACES_IN_VIEW ) {
		/* translators: %s: A number. */
		printf( '<details><summary>%s</summary>', esc_html( sprintf( __( '%s more', 'doorknock' ), number_format_i18n( $total - PLACES_IN_VIEW ) ) ) );
		foreach ( array_slice( $subjects, PLACES_IN_VIEW ) as $subject ) {
			show_place( $subject, 'row-title' );
		}
		echo $total > PLACES_LISTED ? '…' : '', '</details>';
	}
}

/**
 * Says where a link comes from, if not from a post's own text.
 *
 * @param object $subject A post or comment.
 * @param string $url     The link.
 */
function show_origin( object $subject, string $url ): void {
	$owners = array_map( __NAMESPACE__ . '\owner_of', fields_with( $subject, $url, '#' ) );
	if ( ! $owners ) {
		printf( '<p class="description">%s</p>', esc_html__( 'Made by a shortcode, a block or a plugin, or just edited.', 'doorknock' ) );
	}
	foreach ( $owners as $owner ) {
		if ( ( $owner->ID ?? null ) !== ( $subject->ID ?? null ) ) {
			show_place( $owner, 'doorknock-origin' );
		}
	}
}

/**
 * Prints a title that leads to its editor, or to its page for a user who may not edit it.
 *
 * @param object $subject A post or comment.
 * @param string $style   A class name.
 */
function show_place( object $subject, string $style ): void {
	if ( $subject instanceof WP_Comment ) {
		$editor = get_edit_comment_link( $subject );
	} else {
		$editor = 'nav_menu_item' === $subject->post_type ? admin_url( 'nav-menus.php?action=edit&menu=' . ( menu_of( $subject )->term_id ?? 0 ) ) : get_edit_post_link( $subject );
	}
	printf( '<a class="%s" href="%s">%s</a>', esc_attr( $style ), esc_url( $editor && may_edit( $subject ) ? $editor : base_of( $subject ) ), esc_html( escape( title_of( $subject ) ) ) );
}

/**
 * Whether the user can make a fix in one of the places.
 *
 * @param object[]    $subjects Posts and comments.
 * @param string      $url      The link.
 * @param string|null $to       As for fields_with().
 */
function can_fix( array $subjects, string $url, ?string $to ): bool {
	foreach ( $subjects as $subject ) {
		if ( array_filter( fields_with( $subject, $url, $to ), fn( string $field ): bool => may_edit( owner_of( $field ) ) ) ) {
			return true;
		}
	}
	return false;
}

/**
 * Prints the form with a link's fixes.
 *
 * @param object   $row      From find_link().
 * @param object[] $subjects Its posts and comments, by document.
 * @param int      $total    How many there are in all.
 */
function show_fixes( object $row, array $subjects, int $total ): void {
	$labels = array(
		'archive'  => __( 'Use the archive copy', 'doorknock' ),
		'fragment' => __( 'Use the nearest section', 'doorknock' ),
	);
	open_form( 'fix', array( 'link' => $row->url_hash ) + array( 'form' => wp_generate_uuid4() ) );
	if ( $total > 1 ) {
		/* translators: %s: A number. */
		printf( '<select name="document" aria-label="%s"><option value="">%s</option>', esc_attr__( 'Where to fix it', 'doorknock' ), esc_html( sprintf( __( 'In all %s places', 'doorknock' ), number_format_i18n( $total ) ) ) );
		foreach ( $subjects as $document => $subject ) {
			/* translators: %s: A post's title. */
			printf( '<option value="%s">%s</option>', esc_attr( $document ), esc_html( escape( sprintf( __( 'Only in “%s”', 'doorknock' ), title_of( $subject ) ) ) ) );
		}
		echo '</select>';
	}
	// Replace comes first, since Enter presses a form's first button.
	printf(
		'<input type="text" inputmode="url" name="new" required placeholder="%1$s" aria-label="%1$s"><button class="button" name="do" value="replace">%2$s</button>',
		esc_attr__( 'Another address', 'doorknock' ),
		esc_html__( 'Replace', 'doorknock' )
	);
	if ( can_fix( $subjects, $row->url, null ) ) {
		printf( '<button class="button" name="do" value="unlink" formnovalidate>%s</button>', esc_html__( 'Unlink', 'doorknock' ) );
	}
	foreach ( $row->suggestions as $suggestion ) {
		printf( '<div class="doorknock-suggestion"><button class="button button-primary" name="do" value="%s" formnovalidate>%s</button>', esc_attr( escape( $suggestion['url'] ) ), esc_html( $labels[ $suggestion['kind'] ] ?? __( 'Use the new address', 'doorknock' ) ) );
		show_address( $suggestion['url'] );
		echo '</div>';
	}
	echo '</form>';
}

/**
 * Prints an address as a link.
 *
 * @param string $url Any text.
 */
function show_address( string $url ): void {
	printf( '<a class="doorknock-address" href="%s" target="_blank" rel="noreferrer">%s</a>', esc_url( $url, array( 'http', 'https' ) ), esc_html( escape( $url ) ) );
}
