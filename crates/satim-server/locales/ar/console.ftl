# The operators' console.

## Frame

console-own-language = العربية
console-menu = القائمة
console-test-mode = وضع التجربة
console-read-only = اطلاع فقط
console-logout = تسجيل الخروج
console-today = اليوم
console-payments = المدفوعات
console-link = رابط لمرة واحدة
console-deliveries = الإشعارات
console-time-zone = التواريخ والأوقات بتوقيت الجزائر

## Login

console-login-title = لوحة إدارة المدفوعات
console-login-name = اسم المستخدم
console-login-password = كلمة المرور
console-login = تسجيل الدخول
console-login-wrong = اسم المستخدم أو كلمة المرور غير صحيحة.
console-login-unsent = انتهت جلستك، لذلك لم يُرسَل أي شيء ولم يتغير أي شيء. سجّل الدخول، ثم أكّد من جديد.
console-login-busy = يحاول عدد كبير من الأشخاص تسجيل الدخول. أعد المحاولة بعد قليل.
console-login-throttled = محاولات كثيرة. أعد المحاولة بعد { $minutes } دقيقة.
console-login-no-cookie = لم يُرجع متصفحك ملف تعريف الارتباط الخاص بهذه الصفحة. اسمح بملفات تعريف الارتباط، واستعمل العنوان العام للخدمة، ثم أعد المحاولة.
console-no-operators = لا يمكن لأحد الدخول بعد. أضف { $table } إلى الإعدادات، مع البصمة التي يعطيها الأمر { $command }.

## Failures

console-not-found-title = الصفحة غير موجودة
console-not-found-body = لا يوجد شيء في هذا العنوان.
console-not-done = لم يُنفَّذ أي شيء
console-not-allowed-body = دورك لا يسمح بذلك. يرجى الاتصال بالشخص الذي دعاك.
console-read-only-body = حسابك يسمح بالاطلاع دون التعديل.
console-stale-form = هذه الاستمارة تعود إلى جلسة أخرى. افتح الصفحة من جديد وأعد المحاولة.
console-unreadable-form = الطلب ناقص أو غير مقروء. افتح الصفحة من جديد وأعد المحاولة.
console-unavailable-title = الخدمة غير متاحة
console-unavailable-body = أعد المحاولة بعد قليل. إن كنت قد أكدت عملية للتو، فتحقق أولا من تسجيلها في صفحة الدفعة.
console-back-home = العودة إلى الرئيسية

## Today

console-all-clear = لا شيء يتطلب تدخلك.
console-alerts = يتطلب تدخلك
console-see = عرض
console-since = منذ { $time }
console-alert-worker = معالجة المهام متأخرة
console-advice-worker = قد لا تُؤكَّد المدفوعات في وقتها. أبلغ المطوّر فورا.
console-alert-recovery = تبحث الخدمة عن طلبات مفقودة
console-advice-recovery = عادت قاعدة البيانات إلى حالة سابقة. لا يمكن للزبائن الدفع حتى يُعثر لدى ساتيم على الطلبات المسجلة منذ ذلك الحين. ينتهي البحث تلقائيا.
console-alert-recovery-blocked = البحث عن الطلبات المفقودة يتطلب تدخلك
console-advice-recovery-blocked = لا يمكن للزبائن الدفع في الأثناء. ابحث في فضاء التاجر لدى ساتيم عن الطلبات الناقصة هنا. اطلب من المطوّر تنفيذ { $adopt } لكل طلب منها، ثم { $end }.
console-obstacle-no-search = لا تسمح ساتيم لهذا الجهاز بالبحث عن طلب برقمه.
console-obstacle-old-backup = النسخة الاحتياطية قديمة جدا، فلا تعرف الخدمة أرقام الطلبات التي يجب البحث عنها.
console-obstacle-unplaced-order = عُثر على طلب، لكن ساتيم لا تذكر الدفعة التي يخصها.
console-alert-terminal = استُعملت قاعدة البيانات هذه مع جهازَي دفع مختلفين لدى ساتيم
console-advice-terminal = إما أن جهاز الدفع قد تغيّر، وإما أن متجرا آخر يشاركك قاعدة البيانات. قد تظهر لك مدفوعات ذلك المتجر، فتحقق من الطلب لدى ساتيم قبل شحنه. اطلب من المطوّر تنفيذ { $check } فورا.
console-alert-gateway = ساتيم لا تستجيب بشكل عادي
console-advice-gateway = تعيد الخدمة المحاولة تلقائيا. إن استمر ذلك فاتصل ببنكك.
console-alert-reviews = مراجعات معلّقة
console-advice-reviews = ما تُظهره ساتيم لا يطابق المتوقع. القرار لك.
console-alert-unknown = عمليات مجهولة النتيجة
console-advice-unknown = ربما نُفِّذت: لا تكررها لدى ساتيم. تواصل الخدمة التحقق، ولا تفتح مراجعة إلا إذا لزم قرارك.
console-alert-webhook = الإشعارات لا تصل إلى متجرك
console-advice-webhook = الوجهة: { $names }. قد لا يعلم متجرك بطلبات تم دفعها. أبلغ المطوّر. تعيد الخدمة المحاولة تلقائيا، ويختفي هذا التنبيه عند وصول كل الإشعارات التي فشل إرسالها.
console-alert-dead = إرسالات متوقفة
console-advice-dead = فشلت كل المحاولات. أعد إرسالها بعد إصلاح السبب.
console-net-today = صافي اليوم
console-captured-period = المحصَّل في 30 يوما
console-refunded-period = المسترد في 30 يوما
console-net-period = الصافي في 30 يوما
console-payments-count = عدد المدفوعات:
console-refund-day = يُحتسب في يوم الاسترداد
console-before-fees = قبل عمولات البنك
console-chart = مداخيل آخر 30 يوما (دج)
console-by-day = التفصيل حسب اليوم
console-date = التاريخ
console-captured = المحصَّل
console-refunded = المسترد
console-net = الصافي
console-latest = آخر المدفوعات
console-all-payments = كل المدفوعات
console-refusals = حالات الرفض في 30 يوما
console-no-refusals = لا توجد حالات رفض.

## The list of payments

console-no-payments = لا توجد مدفوعات.
console-search-label = المرجع أو الزبون أو البند أو رقم الطلب أو رمز الترخيص
console-search-hint = يكفي جزء من المرجع أو بيانات الزبون أو البند أو الإجابة. أما رقم الطلب ورمز الترخيص والمعرّف فيجب إدخالها كاملة.
console-search = بحث
console-status = الحالة
console-any-status = الكل
console-from = أُنشئت من
console-to = إلى
console-created = تاريخ الإنشاء
console-export-semicolon = تصدير إلى Excel بالفرنسية
console-export-comma = تصدير بصيغة CSV
console-newest = الأحدث
console-older = الأقدم

## One payment

console-amount-asked = المبلغ المطلوب
console-details = التفاصيل
console-metadata = بيانات المتجر (البيانات الوصفية)
console-paid-at = تاريخ الدفع
console-id = المعرّف الداخلي
console-operations = العمليات
console-attempts = المحاولات لدى ساتيم
console-timeline = السجل
console-receipt = الإيصال PDF
console-sync = استعلام ساتيم
console-back-to-payment = العودة إلى الدفعة
console-line-payment-created = أُنشئت الدفعة
console-line-payment-changed = عُدّلت الدفعة
console-line-payment-renewed = جُدّد الرابط
console-line-payment-rebuilt = أُعيد إنشاء الدفعة من طلب عُثر عليه لدى ساتيم
console-line-attempt-started = بدأ الزبون محاولة دفع
console-line-attempt-registered = سُجّل الطلب لدى ساتيم
console-line-attempt-abandoned = تم التخلي عن المحاولة
console-line-attempt-found = عُثر على طلب مفقود
console-line-attempt-closed = أُغلقت صفحة الدفع لدى ساتيم
console-line-reading = حسب ساتيم: { $what }
console-line-review-opened = للمراجعة: { $what }
console-line-review-closed = أُغلقت المراجعة: { $what }
console-line-event = نُشر حدث للمتجر
console-line-event-payment-authorized = حُجز المبلغ
console-line-event-payment-paid = حُصِّلت الدفعة
console-line-event-payment-reversed = عُكست الدفعة
console-line-event-payment-cancelled = أُلغيت الدفعة
console-line-event-payment-expired = انتهت صلاحية الدفعة
console-line-delivery-delivered = استلم المتجر الإشعار
console-line-delivery-failed = فشل إرسال الإشعار

## Refunds, captures and cancellations

console-do-refund = استرداد مبلغ
console-do-capture = تحصيل المبلغ
console-cancel = إلغاء الدفعة
console-release = رفع الحجز
console-available-refund = المتبقي القابل للاسترداد
console-available-capture = المبلغ المحجوز
console-amount-to-refund = المبلغ المراد استرداده
console-amount-to-capture = المبلغ المراد تحصيله
console-warning-refund = يُعاد هذا المبلغ إلى بطاقة الزبون. لا يمكن التراجع عن الاسترداد.
console-warning-capture = يُحصَّل الحجز مرة واحدة فقط، ويُعاد الباقي إلى الزبون.
console-warning-cancel = سيتوقف الرابط عن العمل. إن كان الزبون في صفحة ساتيم وأتم الدفع، فستُفتح مراجعة.
console-warning-release = يُعاد المبلغ المحجوز إلى الزبون، ولن يمكن تحصيله بعد ذلك.
console-continue = متابعة
console-confirm = تأكيد
console-confirm-refund = تأكيد الاسترداد
console-confirm-capture = تأكيد التحصيل
console-operation-outcome = { $kind } بمبلغ { $amount }: { $outcome }
console-outcome-succeeded = نجحت العملية.
console-outcome-pending = العملية جارية. حدّث هذه الصفحة بعد قليل.
console-outcome-failed = فشلت العملية ولم يتحرك المال.
console-outcome-unknown = لم تعط ساتيم جوابا واضحا. ربما نُفِّذت العملية: لا تكررها. تواصل الخدمة التحقق.
console-no-operation-operation-open = توجد عملية على هذه الدفعة لم تُعرف نتيجتها بعد. لا يمكن الاسترداد ولا التحصيل ولا رفع الحجز قبل ذلك.
console-no-operation-too-many-operations = بلغت هذه الدفعة الحد الأقصى من العمليات. أجرِ أي استرداد آخر من فضاء التاجر لدى ساتيم.

## Money set aside

console-set-aside = مبالغ غير محتسبة
console-set-aside-intro = لا تحتسب هذه الدفعة المبالغ التالية، لذلك لا تظهر في المجاميع أعلاه.
console-set-aside-today = دفع الزبائن هذه المبالغ، ولا تحتسبها أي دفعة. وهي غير مدرجة في المداخيل.
console-set-aside-remaining = المتبقي للإرجاع:
console-set-aside-given-back = أُعيد
console-set-aside-operation = يخص هذا مبلغا غير محتسب. لن تتغير مجاميع الدفعة.
console-do-reverse = رفع الحجز
console-available-reverse = المبلغ المحجوز
console-amount-to-reverse = المبلغ المراد رفع الحجز عنه
console-warning-reverse = يُعاد كل المبلغ المحجوز إلى الزبون. لا يمكن التراجع عن ذلك.
console-confirm-reverse = تأكيد رفع الحجز

## Reviews

console-review-open = للمراجعة.
console-review-decide = اتخاذ قرار
console-review-close = إغلاق المراجعة
console-review-advice = تعود هذه الأرقام إلى وقت فتح المراجعة. قارنها بفضاء التاجر لدى ساتيم قبل اتخاذ القرار.
console-review-decision = قرارك
console-review-note = ملاحظة للسجل
console-review-other-currency = لا يمكن قبول هذا المبلغ: فهو بعملة { $theirs }، وستحتسبه الدفعة بعملة { $ours }.
console-review-lost-order = ابحث عن الطلب رقم { $number } في فضاء التاجر لدى ساتيم. إن وجدته فاطلب من المطوّر تنفيذ { $adopt } بمعرّف هذا الطلب.
console-compare-expected = المطلوب
console-compare-shown = حسب ساتيم
console-currency = العملة
console-not-given = غير مذكور
console-evidence-amount = المبلغ حسب ساتيم
console-evidence-remaining = المخصوم غير المسترد
console-resolution-accept = قبول المبلغ
console-resolution-refund = إرجاع المبلغ
console-resolution-succeeded = نُفِّذت العملية
console-resolution-failed = لم تُنفَّذ العملية
console-resolution-dismiss = حفظ دون إجراء
console-effect-accept = يُحتسب في الدفعة ويُبلَّغ المتجر.
console-effect-refund = يُعاد كل مبلغ هذه المحاولة إلى البطاقة. هذا القرار نهائي.
console-effect-succeeded = تراها لدى ساتيم أو في كشف حسابك.
console-effect-failed = يمكن طلب الاسترداد أو التحصيل من جديد، أما رفع الحجز فقد يتعذّر تكراره. إن أخطأت فقد يُحوَّل المال مرتين.
console-effect-dismiss = لا يتغير شيء آخر، ويبقى المال حيث هو.
console-reason-amount-mismatch = تُظهر ساتيم مبلغا غير المبلغ المطلوب.
console-reason-currency-mismatch = تُظهر ساتيم عملة أخرى.
console-reason-order-number-mismatch = تُظهر ساتيم رقم طلب آخر.
console-reason-duplicate-payment = دفع الزبون مرة ثانية.
console-reason-late-payment = وصل المال بعد إلغاء الدفعة أو عكسها أو انتهاء صلاحيتها.
console-reason-already-refunded = كان المال مستردا بالفعل عند رصده.
console-reason-captured-amount-unknown = حُصِّل الحجز بمبلغ غير معروف.
console-reason-unexpected-hold = بقي المال محجوزا بدل أن يُخصم.
console-reason-unknown-status = تعطي ساتيم حالة غير معروفة.
console-reason-unknown-order = لم تعد ساتيم تعرف هذا الطلب.
console-reason-stuck-pending = لم يجب بنك الزبون في الوقت المحدد.
console-reason-inconsistent-reading = ردود ساتيم متناقضة أو ناقصة.
console-reason-operation-unknown = لا يُعرف إن كانت إحدى العمليات قد نُفِّذت.
console-reason-operation-not-shown = قبلت ساتيم عملية لا تظهر في مجاميعها.
console-reason-possible-duplicate = ربما نُفِّذت إحدى العمليات مرتين.
console-reason-refund-failed = تعذّر إرجاع المال إلى الزبون.
console-reason-recovered-order = عُثر لدى ساتيم على طلب مدفوع، وكانت دفعته مفقودة من قاعدة البيانات.
console-reason-lost-order = لدى ساتيم طلب غير موجود في قاعدة البيانات.

## Payment links

console-link-new = رابط دفع جديد
console-link-amount = المبلغ بالدينار
console-link-description-hint = (اختياري، يراه الزبون)
console-link-reference-hint = (مثل رقم الفاتورة)
console-link-language = لغة الزبون
console-link-lifetime = مدة الصلاحية
console-days-1 = 24 ساعة
console-days-7 = 7 أيام
console-days-30 = 30 يوما
console-link-create = إنشاء الرابط
console-link-renew = تجديد الرابط
console-link-send = أرسل هذا الرابط إلى الزبون أو دعه يمسح الرمز. صالح إلى غاية { $time }.
console-link-suspended = لا يمكن للزبون الدفع ما دامت محاولة سابقة قيد المراجعة، وربما خُصم منه المبلغ بالفعل.
console-link-spent = رابط هذه الدفعة لم يعد صالحا: انتهت صلاحيته أو استُنفدت كل محاولاته.
console-qr-code = رمز QR للرابط
console-qr-download = تنزيل رمز QR
console-copy = نسخ الرابط
console-copied = تم نسخ الرابط

## Deliveries

console-deliveries-intro = ما تبلغه الخدمة لمتجرك من مدفوعات واستردادات وإلغاءات.
console-view-all = الكل
console-view-waiting = في الانتظار
console-view-dead = إرسالات متوقفة
console-no-deliveries = لا شيء في هذه القائمة.
console-event = الحدث
console-payment = الدفعة
console-destination = الوجهة
console-last-error = آخر خطأ
console-next-try = المحاولة التالية
console-tries = المحاولات
console-no-tries = لا توجد محاولات مسجلة.
console-try-failed = فشلت
console-see-payment = عرض الدفعة
console-replay = إعادة الإرسال
console-replay-all = إعادة إرسال الكل
console-webhooks = الوجهات (webhooks)
console-no-webhooks = لم تُضبط أي وجهة.
console-failing-since = متعثرة منذ { $time }
console-send-test = إرسال حدث تجريبي
console-discard = استبعاد
console-discarded-by = استبعده
console-job-pending = في الانتظار
console-job-running = جارٍ
console-job-done = تم
console-job-dead = متوقف
console-job-discarded = مستبعَد

## What was just done

console-done-created = الرابط جاهز.
console-done-found = لهذا المرجع دفعة من قبل، ولم تُنشأ أخرى.
console-done-cancelled = أُلغيت الدفعة.
console-done-closed = أُغلقت المراجعة.
console-done-read = هذه الصفحة محدَّثة وفق ساتيم.
console-done-reading = لم تجب ساتيم بعد. تواصل الخدمة المحاولة.
console-done-changed = تغيّرت هذه الدفعة في الأثناء، ولم يعد هذا الإجراء ممكنا.
console-done-overtaken = جرت عملية في الأثناء، ولم يُنفَّذ شيء إضافي. راجع العمليات أدناه قبل إعادة المحاولة.
console-done-stale = تغيّرت هذه الدفعة منذ اطلاعك عليها، ولم يُنفَّذ شيء. راجعها أدناه قبل إعادة المحاولة.
console-done-replayed = تجري إعادة الإرسال. حدّث الصفحة لرؤية النتيجة.
console-done-replay-succeeded = أُعيد الإرسال ونجح.
console-done-replay-failed = فشلت إعادة الإرسال أيضا. السبب مبيَّن أدناه.
console-done-all-replayed = أُعيد إرسال الإرسالات المتوقفة. تبيّن القائمة حالة كل منها: حدّث الصفحة لمتابعتها.
console-done-some-dead = أُعيد إرسال الإرسالات المتوقفة، لكن بعضها فشل من جديد.
console-done-tested = أُنشئ حدث تجريبي. تبيّن القائمة نتيجته: حدّث الصفحة إن كان لا يزال في الانتظار.
console-done-discarded = لم يعد ضمن الإرسالات المتوقفة، ولم يُرسل. لا يزال بإمكانك إعادة إرساله.
console-done-not-renewed = لم يُجدَّد الرابط. ربما دفع الزبون، أو تجاوزت الدفعة عدد المحاولات، أو أن ساتيم لا تستجيب. ابحث عن المرجع قبل إنشاء رابط آخر.
console-done-running = هذا الإرسال جارٍ بالفعل.
console-done-applied = أنجزت هذه المهمة أثرها، ولا يجوز تكراره.

## What is wrong with a form

console-amount-unreadable = تعذّرت قراءة المبلغ. اكتبه هكذا: 1500 أو 1500,50.
console-amount-ambiguous = هذا المبلغ ملتبس: هل هو { $thousands } أم { $units } مع سنتيمات؟ اكتب { $thousands } دون فاصل، أو رقمين على الأكثر بعد الفاصلة.
console-amount-decimals = لا يقبل المبلغ أكثر من رقمين بعد الفاصلة.
console-amount-not-positive = يجب أن يكون المبلغ أكبر من صفر.
console-amount-too-large = لا يمكن أن يتجاوز المبلغ { $most }.
console-fault-amount = تشترط ساتيم 50 دج على الأقل، ودنانير كاملة ما لم تُفعَّل السنتيمات في الإعدادات.
console-fault-over-balance = هذا المبلغ يتجاوز المتاح.
console-fault-operation-open = توجد عملية أخرى على هذه الدفعة لم تُعرف نتيجتها بعد.
console-fault-too-many-operations = بلغت هذه الدفعة الحد الأقصى من العمليات.
console-fault-reference-in-use = توجد دفعة أخرى، مفتوحة أو مدفوعة، بهذا المرجع.
console-fault-waiting-period = ما زال الوقت مبكرا: قد يصل الطلب إلى ساتيم. أعد المحاولة لاحقا.
console-fault-gateway = ساتيم لا تستجيب، وهذا القرار يتطلب ردها. أعد المحاولة لاحقا.
console-fault-reference = يجب أن يكون المرجع سطرا واحدا من 1 إلى { $most } حرفا.
console-fault-text = يجب ألا يتجاوز النص { $most } حرف، وأن يخلو من رموز التحكم.
console-fault-no-resolution = اختر قرارا.
console-fault-date = يُكتب التاريخ بالسنة ثم الشهر ثم اليوم، تفصل بينها شرطات.
console-fault-period = تاريخ النهاية يسبق تاريخ البداية.

## A payment's status

console-status-open = في الانتظار
console-status-authorized = محجوزة
console-status-paid = مدفوعة
console-status-partially-refunded = مستردة جزئيا
console-status-refunded = مستردة
console-status-reversed = معكوسة
console-status-cancelled = ملغاة
console-status-expired = منتهية
console-status-in-review = للمراجعة
console-status-unknown-operation = عملية مجهولة النتيجة
console-status-set-aside = مبالغ غير محتسبة

## An order's state at SATIM

console-order-pending = في الانتظار
console-order-pre-authorized = محجوز
console-order-successful = مدفوع
console-order-reversed = معكوس
console-order-refunded = جرى استرداد
console-order-partially-captured = محصَّل جزئيا
console-order-rejected = مرفوض
console-order-expired = منتهٍ
console-order-cancelled = ملغى
console-order-failed = فاشل
console-order-not-found = طلب غير معروف

## An operation, and how far it has come

console-kind-refund = استرداد
console-kind-capture = تحصيل
console-kind-reverse = رفع الحجز
console-step-pending = قيد التنفيذ
console-step-queued = سُجّل الطلب
console-step-sending = إرسال إلى ساتيم
console-step-accepted = موافقة ساتيم
console-step-refused = رفض ساتيم
console-step-unknown = نتيجة مجهولة
console-step-succeeded = تم بنجاح
console-step-failed = فشل

## Why a card was refused

console-refusal-declined = رفض من البنك
console-refusal-card-expired = بطاقة منتهية الصلاحية
console-refusal-temporarily-blocked = بطاقة موقوفة مؤقتا
console-refusal-card-lost = بطاقة ضائعة
console-refusal-card-stolen = بطاقة مسروقة
console-refusal-insufficient-funds = رصيد غير كاف
console-refusal-over-card-limit = تجاوز سقف البطاقة
console-refusal-unknown-card = بطاقة غير معروفة
console-refusal-wrong-cvv = رمز CVV2 خاطئ
console-refusal-wrong-expiry = تاريخ انتهاء خاطئ
console-refusal-not-activated-online = الدفع الإلكتروني غير مفعَّل
console-refusal-blocked-online = الدفع الإلكتروني موقوف، أو ثلاث كلمات مرور خاطئة
console-refusal-authentication-failed = فشل التحقق من الهوية
console-refusal-over-terminal-limit = تجاوز سقف التاجر
console-refusal-cancelled = إلغاء من الزبون
console-refusal-timed-out = انتهاء المهلة
