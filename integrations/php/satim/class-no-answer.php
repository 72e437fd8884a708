<?php

declare( strict_types=1 );

namespace Satim;

/** The request may have taken effect. Send it again, unchanged. */
final class No_Answer extends Failure {}
